; RUN: opt -passes=loop-vectorize -mtriple=x86_64-unknown-linux-gnu -vplan-verify-each -S %s
; difftest: {"format": 1, "target": "vplan", "verdict": "crash", "blame": "llvm", "signature": "assertion in APInt::compare from ScalarEvolution::SimplifyICmpOperands: Bit widths must be same for comparison", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/issues/217547", "note": "Proving a loop's loads safe uses the size of a dereferenceable assumption in its own type, not the pointer's index type: here it is compared with a constant size."}

target datalayout = "p:32:32"

declare void @llvm.assume(i1)

define void @f(ptr %a) #0 {
entry:
  call void @llvm.assume(i1 true) [ "align"(ptr %a, i64 1), "dereferenceable"(ptr %a, i64 1) ]
  br label %bb1

bb1:
  %v1 = phi i64 [ %v5, %bb2 ], [ 0, %entry ]
  %v2 = getelementptr i8, ptr %a, i64 %v1
  %v3 = load i8, ptr %v2
  %v4 = icmp eq i8 %v3, 0
  br i1 %v4, label %bb2, label %bb3

bb2:
  %v5 = add i64 %v1, 1
  %v6 = icmp eq i64 %v5, 0
  br i1 %v6, label %bb1, label %bb3

bb3:
  ret void
}

attributes #0 = { nosync }
