; RUN: opt -passes=lower-matrix-intrinsics -S %s | opt -S
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "lower-matrix-intrinsics", "effort": "quick"}, "verdict": "invalid-output", "blame": "llvm", "signature": "verifier: Instruction does not dominate all uses!", "llvm": "22.1.0", "status": "open", "note": "An argument that reaches a matrix phi is split into columns where that does not dominate the phi."}

declare <4 x i32> @llvm.matrix.multiply.v4i32.v4i32.v4i32(<4 x i32>, <4 x i32>, i32, i32, i32)

define void @f(<4 x i32> %a) {
entry:
  %v1 = call <4 x i32> @llvm.matrix.multiply.v4i32.v4i32.v4i32(<4 x i32> zeroinitializer, <4 x i32> zeroinitializer, i32 2, i32 2, i32 2)
  br label %bb1

bb1:
  %v2 = phi <4 x i32> [ %a, %entry ]
  %v3 = select i1 false, <4 x i32> %v1, <4 x i32> %v2
  ret void
}
