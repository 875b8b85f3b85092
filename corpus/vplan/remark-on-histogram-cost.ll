; RUN: opt -passes=loop-vectorize -vplan-verify-each -pass-remarks-analysis=loop-vectorize -enable-histogram-loop-vectorization -S %s
; difftest: {"format": 1, "target": "vplan", "llvm_options": ["-pass-remarks-analysis=loop-vectorize", "-enable-histogram-loop-vectorization"], "verdict": "crash", "blame": "llvm", "signature": "unreachable in LoopVectorizationPlanner::emitInvalidCostRemarks: Fell off the end of a type-switch", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/issues/165359", "note": "The remark about invalid costs names a recipe's opcode through a type switch that lacks several kinds of recipe, here in a histogram loop. The report is of the same switch and another kind."}

target triple = "aarch64-unknown-linux-gnu"

define void @f(ptr %a) #0 {
entry:
  br label %bb1

bb1:
  %v1 = phi i8 [ 0, %entry ], [ %v2, %bb1 ]
  %v2 = add i8 %v1, 1
  %v3 = alloca i8
  %v4 = getelementptr i8, ptr %a, i8 %v1
  %v5 = load i8, ptr %v4
  %v6 = getelementptr i8, ptr %v3, i8 %v5
  %v7 = load i8, ptr %v6
  %v8 = add i8 %v7, 0
  %v9 = icmp eq i8 %v1, 1
  store i8 %v8, ptr %v6
  br i1 %v9, label %bb2, label %bb1, !llvm.loop !0

bb2:
  ret void
}

attributes #0 = { "target-features"="+sve2p2" }

!0 = distinct !{!0, !1, !2, !3}
!1 = !{!"llvm.loop.vectorize.enable", i1 true}
!2 = !{!"llvm.loop.vectorize.width", i32 8}
!3 = !{!"llvm.loop.vectorize.scalable.enable", i1 true}
