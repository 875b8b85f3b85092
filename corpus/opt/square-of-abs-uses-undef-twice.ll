; RUN: opt '-passes=instcombine<no-verify-fixpoint>' -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: declare <2 x i2> @llvm.abs.v2i2(<2 x i2>, i1 immarg) #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: define <2 x i2> @f(<2 x i2> %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: %v2 = mul <2 x i2> %a, %a
; WRONG-NEXT: ret <2 x i2> %v2
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "instcombine<no-verify-fixpoint>", "effort": "quick"}, "verdict": "miscompile", "blame": "llvm", "signature": "instcombine: wrong for an undef argument, rewriting abs", "llvm": "22.1.0", "status": "open", "note": "The square of an absolute value becomes the square of the value, whose two uses may differ in sign if it is undef.", "triage": {"harm": "poison", "confirmed": "LangRef, Undefined Values: each use of undef may differ, and 1 times -1 is no product of two absolute values", "from_c": "Not reached: it takes an undef operand, and to compute with an uninitialised value is undefined in C", "found": "campaign", "tracker": "none found"}}

declare <2 x i2> @llvm.abs.v2i2(<2 x i2>, i1)

define <2 x i2> @f(<2 x i2> %a) {
entry:
  %v1 = call <2 x i2> @llvm.abs.v2i2(<2 x i2> %a, i1 false)
  %v2 = mul <2 x i2> %v1, %v1
  ret <2 x i2> %v2
}
