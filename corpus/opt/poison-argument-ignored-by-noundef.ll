; RUN: opt -passes=attributor-cgscc -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define internal noundef i8 @f(i8 %a) #{{[0-9]+}} {
; WRONG-NEXT: entry:
; WRONG-NEXT: %v1 = add i8 %a, 0
; WRONG-NEXT: ret i8 %v1
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: ; Function Attrs: mustprogress nofree nosync nounwind willreturn memory(none)
; WRONG-NEXT: define void @f1() #{{[0-9]+}} {
; WRONG-NEXT: entry:
; WRONG-NEXT: ret void
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: ; Function Attrs: mustprogress nofree nosync nounwind willreturn memory(none)
; WRONG-NEXT: define void @f2() #{{[0-9]+}} {
; WRONG-NEXT: entry:
; WRONG-NEXT: ret void
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: ; Function Attrs: mustprogress nofree nosync nounwind willreturn memory(none)
; WRONG-NEXT: define noundef i8 @f3() #{{[0-9]+}} {
; WRONG-NEXT: entry:
; WRONG-NEXT: %v1 = call noundef i8 @f(i8 poison) #{{[0-9]+}}
; WRONG-NEXT: ret i8 %v1
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { mustprogress nofree norecurse nosync nounwind willreturn memory(none) }
; WRONG-NEXT: attributes #{{[0-9]+}} = { mustprogress nofree nosync nounwind willreturn memory(none) }
; WRONG-NEXT: attributes #{{[0-9]+}} = { nofree nosync willreturn }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "attributor-cgscc", "effort": "quick"}, "verdict": "miscompile", "blame": "llvm", "signature": "attributor: unjustified noundef, in code with call", "llvm": "22.1.0", "status": "open", "note": "A result is taken to be noundef from the constants that its callers pass, although one of them passes poison.", "triage": {"harm": "poison", "confirmed": "LangRef, Parameter Attributes: to return poison under noundef is undefined behaviour, and the input only returns it", "from_c": "Not reached: the pass is not part of -O2", "found": "campaign", "tracker": "none found"}}

define internal i8 @f(i8 %a) {
entry:
  %v1 = add i8 %a, 0
  ret i8 %v1
}

define void @f1() {
entry:
  %v1 = call i8 @f(i8 0)
  ret void
}

define void @f2() {
entry:
  %v1 = call i8 @f(i8 1)
  ret void
}

define i8 @f3() {
entry:
  %v1 = call i8 @f(i8 poison)
  ret i8 %v1
}
