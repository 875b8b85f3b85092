; RUN: opt -passes=loop-vectorize -vplan-verify-each -prefer-inloop-reductions -S %s
; difftest: {"format": 1, "target": "vplan", "llvm_options": ["-prefer-inloop-reductions"], "verdict": "crash", "blame": "llvm", "signature": "assertion in VPExpressionRecipe::VPExpressionRecipe: Expected an add reduction", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/pull/203720", "note": "An in-loop sum that subtracts a product and adds something else is bundled into a recipe that accepts only plain add reductions."}

target triple = "aarch64-unknown-linux-gnu"

define void @f(ptr %a) #0 {
entry:
  br label %bb1

bb1:
  %v1 = phi i32 [ 0, %entry ], [ %v6, %bb1 ]
  %v2 = phi i8 [ 0, %entry ], [ %v7, %bb1 ]
  %v3 = zext i8 0 to i32
  %v4 = mul i32 %v3, 0
  %v5 = sub i32 %v1, %v4
  %v6 = add i32 %v5, 0
  %v7 = add i8 %v2, 1
  %v8 = icmp eq i8 %v7, 0
  br i1 %v8, label %bb2, label %bb1

bb2:
  store i32 %v6, ptr %a
  ret void
}

attributes #0 = { "target-features"="+dotprod" }
