; RUN: opt -passes=loop-vectorize -mtriple=x86_64-unknown-linux-gnu -vplan-verify-each -enable-vplan-native-path -S %s
; difftest: {"format": 1, "target": "vplan", "llvm_options": ["-enable-vplan-native-path"], "verdict": "crash", "blame": "llvm", "signature": "unreachable in VPInstruction::getNumOperandsForOpcode: all cases should be handled above", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/issues/131071", "note": "The VPlan-native path checks no instruction of an outer loop for legality: it has no recipe for an insertvalue."}

define void @f() {
entry:
  br label %bb1

bb1:
  br label %bb2

bb2:
  %v1 = phi i8 [ 0, %bb1 ], [ %v2, %bb2 ]
  %v2 = add i8 %v1, 1
  %v3 = icmp eq i8 %v2, 0
  %v4 = insertvalue { i8 } zeroinitializer, i8 0, 0
  br i1 %v3, label %bb3, label %bb2

bb3:
  br i1 true, label %bb4, label %bb1, !llvm.loop !0

bb4:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.vectorize.enable", i1 true}
