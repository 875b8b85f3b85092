; RUN: opt '-passes=instcombine<no-verify-fixpoint>' -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: declare <4 x i8> @llvm.abs.v4i8(<4 x i8>, i1 immarg) #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: define <4 x i8> @f(<4 x i8> %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: %v2.not = icmp ne <4 x i8> %a, <i8 0, i8 0, i8 0, i8 undef>
; WRONG-NEXT: %v3 = zext <4 x i1> %v2.not to <4 x i8>
; WRONG-NEXT: ret <4 x i8> %v3
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "instcombine<no-verify-fixpoint>", "effort": "quick"}, "verdict": "miscompile", "blame": "llvm", "signature": "instcombine: new undef, rewriting abs, select, undef", "llvm": "22.1.0", "status": "open", "note": "A select's arm is folded as if a vector were the constant that it equals, though an undef lane of that may take another value.", "triage": {"harm": "poison", "found": "campaign"}}

declare <4 x i8> @llvm.abs.v4i8(<4 x i8>, i1)

define <4 x i8> @f(<4 x i8> %a) {
entry:
  %v1 = call <4 x i8> @llvm.abs.v4i8(<4 x i8> %a, i1 false)
  %v2 = icmp ne <4 x i8> %a, <i8 0, i8 0, i8 0, i8 undef>
  %v3 = select <4 x i1> %v2, <4 x i8> splat (i8 1), <4 x i8> %v1
  ret <4 x i8> %v3
}
