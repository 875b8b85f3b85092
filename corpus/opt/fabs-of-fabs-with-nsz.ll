; RUN: opt -passes=instcombine -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: declare <4 x float> @llvm.fabs.v4f32(<4 x float>) #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: define <4 x float> @f(<4 x float> %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: %v1 = call nsz <4 x float> @llvm.fabs.v4f32(<4 x float> %a)
; WRONG-NEXT: ret <4 x float> %v1
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "instcombine"}, "verdict": "miscompile", "blame": "llvm", "signature": "instcombine: unjustified nsz", "llvm": "22.1.0", "status": "open", "note": "The outer of two fabs is dropped although the inner has nsz, so that a zero may come out negative."}

declare <4 x float> @llvm.fabs.v4f32(<4 x float>)

define <4 x float> @f(<4 x float> %a) {
entry:
  %v1 = call nsz <4 x float> @llvm.fabs.v4f32(<4 x float> %a)
  %v2 = call <4 x float> @llvm.fabs.v4f32(<4 x float> %v1)
  ret <4 x float> %v2
}
