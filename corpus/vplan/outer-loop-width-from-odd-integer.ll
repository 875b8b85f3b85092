; RUN: opt -passes=loop-vectorize -mtriple=x86_64-unknown-linux-gnu -vplan-verify-each -enable-vplan-native-path -S %s
; difftest: {"format": 1, "target": "vplan", "llvm_options": ["-enable-vplan-native-path"], "verdict": "crash", "blame": "llvm", "signature": "assertion in LoopVectorizationPlanner::planInVPlanNativePath: VF needs to be a power of two", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/pull/205646", "note": "The VPlan-native path takes the register's size over the widest type's as its width, which for an i9 is no power of two."}

define void @f(ptr %a) {
entry:
  br label %bb1

bb1:
  br label %bb2

bb2:
  %v1 = phi i8 [ 0, %bb1 ], [ %v2, %bb2 ]
  %v2 = add i8 %v1, 1
  %v3 = icmp eq i8 %v2, 0
  br i1 %v3, label %bb3, label %bb2

bb3:
  %v4 = load i9, ptr %a
  br i1 true, label %bb4, label %bb1, !llvm.loop !0

bb4:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.vectorize.enable", i1 true}
