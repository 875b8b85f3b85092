; RUN: opt -passes=attributor -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define noundef i8 @f(i1 %a) #{{[0-9]+}} {
; WRONG-NEXT: entry:
; WRONG-NEXT: %v1 = select i1 %a, i8 0, i8 1
; WRONG-NEXT: ret i8 %v1
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { mustprogress nofree norecurse nosync nounwind willreturn memory(none) }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "attributor", "effort": "quick"}, "verdict": "miscompile", "blame": "llvm", "signature": "attributor: unjustified noundef on a function", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/issues/88026", "note": "A select between constants is taken to be well defined, although its condition may be poison: the result becomes noundef.", "triage": {"harm": "poison", "confirmed": "LangRef, Poison Values: a select depends on its condition, and to return poison as noundef is undefined behaviour", "from_c": "Not reached: the pass is not part of -O2", "found": "campaign"}}

define i8 @f(i1 %a) {
entry:
  %v1 = select i1 %a, i8 0, i8 1
  ret i8 %v1
}
