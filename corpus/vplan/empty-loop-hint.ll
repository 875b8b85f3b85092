; RUN: opt -passes=loop-vectorize -mtriple=x86_64-unknown-linux-gnu -vplan-verify-each -S %s
; difftest: {"format": 1, "target": "vplan", "verdict": "crash", "blame": "llvm", "signature": "assertion in MDNode::getOperand: Out of range", "llvm": "22.1.0", "status": "open", "note": "An empty node among a loop's metadata, which the verifier accepts, is read as if it had a name."}

define void @f(i8 %a) {
entry:
  br label %bb1

bb1:
  %v1 = phi i8 [ 0, %entry ], [ %v2, %bb1 ]
  %v2 = add i8 %v1, 1
  %v3 = icmp eq i8 %v1, %a
  br i1 %v3, label %bb2, label %bb1, !llvm.loop !0

bb2:
  ret void
}

!0 = distinct !{!0, !1, !2}
!1 = !{}
!2 = !{!"llvm.loop.interleave.count", i32 2}
