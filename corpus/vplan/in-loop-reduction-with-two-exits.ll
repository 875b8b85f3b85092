; RUN: opt -passes=loop-vectorize -mtriple=x86_64-unknown-linux-gnu -vplan-verify-each -prefer-inloop-reductions -S %s
; difftest: {"format": 1, "target": "vplan", "llvm_options": ["-prefer-inloop-reductions"], "verdict": "crash", "blame": "llvm", "signature": "assertion in cast from VPlanTransforms::createInLoopReductionRecipes: cast<Ty>() argument of incompatible type!", "llvm": "22.1.0", "status": "open", "note": "With a counted early exit an in-loop sum is used by the exit block's phi, and the walk along its chain takes every user for a recipe that defines a value."}

define void @f(i8 %a) {
entry:
  br label %bb1

bb1:
  %v1 = phi i8 [ 0, %entry ], [ %v4, %bb2 ]
  %v2 = phi i8 [ 0, %entry ], [ %v5, %bb2 ]
  %v3 = icmp eq i8 %v2, %a
  br i1 %v3, label %bb3, label %bb2

bb2:
  %v4 = add i8 %v1, 0
  %v5 = add i8 %v2, 1
  br i1 false, label %bb3, label %bb1

bb3:
  %v6 = phi i8 [ %v4, %bb2 ], [ 0, %bb1 ]
  ret void
}
