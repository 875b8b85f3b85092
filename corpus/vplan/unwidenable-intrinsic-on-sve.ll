; RUN: opt -passes=loop-vectorize -vplan-verify-each -S %s
; difftest: {"format": 1, "target": "vplan", "verdict": "crash", "blame": "llvm", "signature": "SIGSEGV in VPWidenCallRecipe::computeCost", "llvm": "22.1.0", "status": "open", "note": "llvm.ucmp on i128 under SVE is planned as a widened library call, and costing that recipe segfaults."}

target triple = "aarch64-unknown-linux-gnu"

declare i8 @llvm.ucmp.i8.i128(i128, i128)

define void @f(ptr %a) #0 {
entry:
  br label %bb1

bb1:
  %v1 = phi i8 [ 0, %entry ], [ %v4, %bb1 ]
  %v2 = phi i8 [ 0, %entry ], [ %v5, %bb1 ]
  %v3 = call i8 @llvm.ucmp.i8.i128(i128 0, i128 0)
  %v4 = add i8 %v1, %v3
  %v5 = add i8 %v2, 1
  %v6 = icmp eq i8 %v5, 0
  br i1 %v6, label %bb2, label %bb1

bb2:
  store i8 %v4, ptr %a
  ret void
}

attributes #0 = { "target-features"="+sve" }
