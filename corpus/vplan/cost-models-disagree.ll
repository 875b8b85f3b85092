; RUN: opt -passes=loop-vectorize -vplan-verify-each -S %s
; difftest: {"format": 1, "target": "vplan", "verdict": "crash", "blame": "llvm", "signature": "assertion in LoopVectorizationPlanner::computeBestVF:  VPlan cost model and legacy cost model disagreed", "llvm": "22.1.0", "status": "open", "note": "The VPlan and legacy cost models choose different widths, here for a loop with llvm.pseudoprobe under SVE. The assertion has many causes."}

target triple = "aarch64-unknown-linux-gnu"

declare void @llvm.pseudoprobe(i64, i64, i32, i64)

define void @f(i8 %a, ptr %b) #0 {
entry:
  br label %bb1

bb1:
  %v1 = phi i8 [ 0, %entry ], [ %v2, %bb1 ]
  %v2 = add i8 %v1, 1
  %v3 = getelementptr i8, ptr %b, i8 %v1
  %v4 = icmp eq i8 %v1, %a
  call void @llvm.pseudoprobe(i64 0, i64 0, i32 0, i64 0)
  store i8 0, ptr %v3
  br i1 %v4, label %bb2, label %bb1

bb2:
  ret void
}

attributes #0 = { "target-features"="+sve2" }
