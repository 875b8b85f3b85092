; RUN: opt -passes=loop-vectorize -mtriple=x86_64-unknown-linux-gnu -vplan-verify-each -enable-vplan-native-path -S %s
; difftest: {"format": 1, "target": "vplan", "llvm_options": ["-enable-vplan-native-path"], "verdict": "crash", "blame": "llvm", "signature": "assertion in FixedVectorType::get from VPInstruction::generate: Element type of a VectorType must be an integer, floating point, pointer type, or a valid target extension type.", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/issues/131071", "note": "The VPlan-native path checks no instruction of an outer loop for legality: it broadcasts a metadata operand."}

declare void @llvm.experimental.noalias.scope.decl(metadata)

define void @f() {
entry:
  br label %bb1

bb1:
  %v1 = phi i8 [ 0, %entry ], [ %v5, %bb3 ]
  br label %bb2

bb2:
  %v2 = phi i8 [ 0, %bb1 ], [ %v3, %bb2 ]
  %v3 = add i8 %v2, 1
  %v4 = icmp eq i8 %v3, 0
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  br i1 %v4, label %bb3, label %bb2

bb3:
  %v5 = add i8 %v1, 1
  %v6 = icmp eq i8 %v5, 0
  br i1 %v6, label %bb4, label %bb1, !llvm.loop !1

bb4:
  ret void
}

!0 = !{!2}
!1 = distinct !{!1, !3}
!2 = distinct !{!2, !4}
!3 = !{!"llvm.loop.vectorize.enable", i1 true}
!4 = !{!"domain"}
