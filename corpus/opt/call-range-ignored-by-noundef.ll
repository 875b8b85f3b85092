; RUN: opt -passes=function-attrs -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define noundef i32 @f() #{{[0-9]+}} {
; WRONG-NEXT: entry:
; WRONG-NEXT: ret i32 0
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: ; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(none)
; WRONG-NEXT: define noundef i32 @f1() #{{[0-9]+}} {
; WRONG-NEXT: entry:
; WRONG-NEXT: %v1 = call range(i32 8, -309987501) i32 @f()
; WRONG-NEXT: ret i32 %v1
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { mustprogress nofree norecurse nosync nounwind willreturn memory(none) }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "function-attrs"}, "verdict": "miscompile", "blame": "llvm", "signature": "function-attrs: unjustified noundef on a function", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/issues/88026", "note": "A result is inferred to be noundef from a noundef callee, although a range on the call can make it poison.", "triage": {"harm": "poison", "confirmed": "LangRef, Parameter Attributes: a result outside its range is poison, and to return that as noundef is undefined behaviour", "from_c": "Not reached with population counts, the calls that -O2 gives a range: those ranges hold for every operand", "found": "campaign"}}

define i32 @f() {
entry:
  ret i32 0
}

define i32 @f1() {
entry:
  %v1 = call range(i32 8, -309987501) i32 @f()
  ret i32 %v1
}
