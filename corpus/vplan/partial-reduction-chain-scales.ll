; RUN: opt -passes=loop-vectorize -vplan-verify-each -S %s
; difftest: {"format": 1, "target": "vplan", "verdict": "crash", "blame": "llvm", "signature": "assertion in VPRecipeBuilder::tryToCreatePartialReduction: all accumulators in chain must have same scale factor", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/issues/167243", "note": "Of two extended terms of one sum, only the one with no other use becomes a partial reduction, so the chain's scale factors differ."}

target triple = "aarch64-unknown-linux-gnu"

define void @f(i8 %a, ptr %b) #0 {
entry:
  br label %bb1

bb1:
  %v1 = phi i16 [ 0, %entry ], [ %v6, %bb1 ]
  %v2 = phi i8 [ 0, %entry ], [ %v7, %bb1 ]
  %v3 = zext i8 0 to i16
  %v4 = add i16 %v1, %v3
  %v5 = zext i8 0 to i16
  %v6 = add i16 %v4, %v5
  %v7 = add i8 %v2, 1
  %v8 = icmp eq i8 %v2, %a
  store i16 %v3, ptr %b
  br i1 %v8, label %bb2, label %bb1

bb2:
  store i16 %v6, ptr %b
  ret void
}

attributes #0 = { "target-features"="+sve2" }
