; RUN: opt -passes=loop-vectorize -S %s
; difftest: {"format": 1, "target": "vplan", "settings": {"effort": "quick"}, "verdict": "crash", "blame": "llvm", "signature": "assertion in AArch64TTIImpl::getSpliceCost: Illegal Type for Splice", "llvm": "22.1.0", "status": "open", "note": "AArch64 has no cost for the splice of a scalable vector of i128, which a recurrence needs."}

target triple = "aarch64-unknown-linux-gnu"

define void @f() #0 {
entry:
  br label %bb1

bb1:
  %v1 = phi i128 [ 0, %entry ], [ %v4, %bb1 ]
  %v2 = phi i128 [ 0, %entry ], [ %v1, %bb1 ]
  %v3 = phi i8 [ 0, %entry ], [ %v5, %bb1 ]
  %v4 = zext i8 0 to i128
  %v5 = add i8 %v3, 1
  %v6 = icmp eq i8 %v5, 0
  br i1 %v6, label %bb2, label %bb1, !llvm.loop !0

bb2:
  ret void
}

attributes #0 = { "target-cpu"="a64fx" }

!0 = distinct !{!0, !1, !2, !3}
!1 = !{!"llvm.loop.vectorize.enable", i1 true}
!2 = !{!"llvm.loop.vectorize.width", i32 2}
!3 = !{!"llvm.loop.vectorize.scalable.enable", i1 true}
