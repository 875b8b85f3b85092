; RUN: opt -passes=attributor-light -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define i8 @f(ptr nofree readonly captures(none) %a) #{{[0-9]+}} {
; WRONG-NEXT: entry:
; WRONG-NEXT: %v1 = select i1 false, ptr %a, ptr %a
; WRONG-NEXT: %v2 = load i8, ptr %v1, align 1
; WRONG-NEXT: ret i8 %v2
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { mustprogress nofree norecurse nosync nounwind willreturn memory(none) }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "attributor-light", "effort": "quick"}, "verdict": "miscompile", "blame": "llvm", "signature": "attributor-light: unjustified memory on a function", "llvm": "22.1.0", "status": "open", "note": "A function that loads through a select of its parameters is taken to read no memory.", "triage": {"harm": "poison", "confirmed": "LangRef, Function Attributes: under memory(none) a function may not read, and this one loads", "from_c": "Not reached: the pass is not part of -O2", "found": "campaign", "tracker": "none found"}}

define i8 @f(ptr %a) {
entry:
  %v1 = select i1 false, ptr %a, ptr %a
  %v2 = load i8, ptr %v1
  ret i8 %v2
}
