; RUN: opt -passes=loop-vectorize -mtriple=x86_64-unknown-linux-gnu -vplan-verify-each -S %s
; difftest: {"format": 1, "target": "vplan", "verdict": "crash", "blame": "llvm", "signature": "assertion in APInt::compare from ScalarEvolution::isKnownPredicateViaConstantRanges: Bit widths must be same for comparison", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/issues/217547", "note": "Proving a loop's loads safe uses the size of a dereferenceable assumption in its own type, not the pointer's index type: here it is compared with a range."}

target datalayout = "p:32:32"

declare void @llvm.assume(i1)

define void @f(ptr noundef %a, i32 %b) #0 {
entry:
  call void @llvm.assume(i1 true) [ "align"(ptr %a, i64 1), "dereferenceable"(ptr %a, i64 1) ]
  br label %bb1

bb1:
  %v1 = phi i32 [ 0, %entry ], [ %v4, %bb3 ]
  %v2 = getelementptr i8, ptr %a, i32 %v1
  br i1 false, label %bb3, label %bb2

bb2:
  %v3 = load i8, ptr %v2
  br label %bb3

bb3:
  %v4 = add i32 %v1, 1
  %v5 = icmp eq i32 %v4, %b
  br i1 %v5, label %bb4, label %bb1

bb4:
  ret void
}

attributes #0 = { nosync }
