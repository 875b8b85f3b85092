; RUN: opt -passes=loop-vectorize -vplan-verify-each -S %s
; difftest: {"format": 1, "target": "vplan", "verdict": "crash", "blame": "llvm", "signature": "assertion in LoopVectorizationPlanner::selectInterleaveCount: Expected to have chosen a VF with valid cost", "llvm": "22.1.0", "status": "open", "note": "A scalable width is forced on a loop that holds llvm.pseudoprobe; the plan's cost is invalid, yet it is chosen."}

target triple = "riscv64-unknown-linux-gnu"

declare void @llvm.pseudoprobe(i64, i64, i32, i64)

define void @f(i8 %a) #0 {
entry:
  br label %bb1

bb1:
  %v1 = phi i8 [ 0, %entry ], [ %v2, %bb1 ]
  %v2 = add i8 %v1, 1
  %v3 = icmp eq i8 %v1, %a
  call void @llvm.pseudoprobe(i64 0, i64 0, i32 0, i64 0)
  br i1 %v3, label %bb2, label %bb1, !llvm.loop !0

bb2:
  ret void
}

attributes #0 = { "target-features"="+v" }

!0 = distinct !{!0, !1, !2}
!1 = !{!"llvm.loop.vectorize.width", i32 8}
!2 = !{!"llvm.loop.vectorize.scalable.enable", i1 true}
