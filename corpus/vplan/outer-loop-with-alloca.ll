; RUN: opt -passes=loop-vectorize -mtriple=x86_64-unknown-linux-gnu -vplan-verify-each -enable-vplan-native-path -S %s
; difftest: {"format": 1, "target": "vplan", "llvm_options": ["-enable-vplan-native-path"], "verdict": "crash", "blame": "llvm", "signature": "unreachable in VPTypeAnalysis::inferScalarTypeForRecipe: Unhandled opcode!", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/issues/131071", "note": "The VPlan-native path checks no instruction of an outer loop for legality: it widens an alloca."}

define void @f() {
entry:
  br label %bb1

bb1:
  %v1 = phi i8 [ 0, %entry ], [ %v6, %bb3 ]
  br label %bb2

bb2:
  %v2 = phi i8 [ 0, %bb1 ], [ %v3, %bb2 ]
  %v3 = add i8 %v2, 1
  %v4 = alloca i8
  %v5 = icmp eq i8 %v3, 0
  br i1 %v5, label %bb3, label %bb2

bb3:
  %v6 = add i8 %v1, 1
  %v7 = icmp eq i8 %v6, 0
  br i1 %v7, label %bb4, label %bb1, !llvm.loop !0

bb4:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.vectorize.enable", i1 true}
