; RUN: opt -passes=loop-fusion -S %s
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "loop-fusion"}, "verdict": "crash", "blame": "llvm", "signature": "assertion in LoopFuser::performFusion: !verifyFunction(*FC0.Header->getParent(), &errs())", "llvm": "22.1.0", "status": "open", "note": "A phi of the second loop that starts from the first loop's exit phi is moved above that value."}

define void @f() {
entry:
  br label %bb1

bb1:
  %v1 = phi i8 [ 0, %entry ], [ %v2, %bb1 ]
  %v2 = add i8 %v1, 1
  %v3 = icmp eq i8 %v2, 0
  br i1 %v3, label %bb1, label %bb2

bb2:
  %v4 = phi i8 [ 0, %bb1 ]
  br label %bb3

bb3:
  %v5 = phi i8 [ %v4, %bb2 ], [ %v5, %bb3 ]
  %v6 = phi i8 [ 0, %bb2 ], [ %v7, %bb3 ]
  %v7 = add i8 %v6, 1
  %v8 = icmp eq i8 %v7, 0
  br i1 %v8, label %bb3, label %bb4

bb4:
  %v9 = phi i8 [ %v5, %bb3 ]
  ret void
}
