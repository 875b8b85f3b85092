; RUN: opt -passes=loop-bound-split -S %s
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "loop-bound-split"}, "verdict": "crash", "blame": "llvm", "signature": "assertion in PHINode::setIncomingValue from splitLoopBound: PHI node got a null value!", "llvm": "22.1.0", "status": "open", "note": "A split loop's exit phi is given the clone of a value that is defined outside the loop, and so has none."}

define void @f(i8 %a) {
entry:
  br label %bb1

bb1:
  %v1 = phi i8 [ 0, %entry ], [ %v3, %bb4 ]
  %v2 = icmp slt i8 %v1, 1
  br i1 %v2, label %bb2, label %bb3

bb2:
  br label %bb4

bb3:
  br label %bb4

bb4:
  %v3 = add i8 %v1, 1
  %v4 = icmp eq i8 %v3, 0
  br i1 %v4, label %bb1, label %bb5

bb5:
  %v5 = phi i8 [ %a, %bb4 ]
  ret void
}
