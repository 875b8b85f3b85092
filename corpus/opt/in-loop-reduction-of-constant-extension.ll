; RUN: opt -prefer-inloop-reductions -passes=loop-vectorize -S %s
; difftest: {"format": 1, "target": "opt", "llvm_options": ["-prefer-inloop-reductions"], "settings": {"passes": "loop-vectorize"}, "verdict": "crash", "blame": "llvm", "signature": "assertion in cast from VPlanTransforms::convertToAbstractRecipes: cast<Ty>() argument of incompatible type!", "llvm": "22.1.0", "status": "open", "note": "An in-loop reduction of an extension that has been folded to a constant is still taken for one of a widened cast."}

target triple = "aarch64-unknown-linux-gnu"

define i16 @f(ptr %a) {
entry:
  br label %bb1

bb1:
  %v1 = phi i16 [ 0, %entry ], [ %v4, %bb1 ]
  %v2 = phi i8 [ 0, %entry ], [ %v5, %bb1 ]
  %v3 = zext i8 0 to i16
  %v4 = add i16 %v1, %v3
  %v5 = add i8 %v2, 1
  %v6 = icmp eq i16 %v3, 0
  %v7 = select i1 %v6, i8 0, i8 0
  %v8 = getelementptr i8, ptr %a, i8 %v7
  %v9 = icmp eq i8 %v2, 1
  store i8 0, ptr %v8
  br i1 %v9, label %bb2, label %bb1

bb2:
  ret i16 %v4
}
