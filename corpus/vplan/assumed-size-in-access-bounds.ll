; RUN: opt -passes=loop-vectorize -mtriple=x86_64-unknown-linux-gnu -vplan-verify-each -S %s
; difftest: {"format": 1, "target": "vplan", "verdict": "crash", "blame": "llvm", "signature": "assertion in ScalarEvolution::getMinMaxExpr: Operand types don't match!", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/issues/216953", "note": "When the bounds of an access are worked out, an assumed size that is wider than the pointer's index type is combined with one of that type."}

target datalayout = "p:32:32"

declare void @llvm.assume(i1)

define void @f(ptr %a) #0 {
entry:
  call void @llvm.assume(i1 true) [ "align"(ptr %a, i64 1), "dereferenceable"(ptr %a, i64 1) ]
  br label %bb1

bb1:
  %v1 = phi i8 [ %v5, %bb2 ], [ 0, %entry ]
  %v2 = getelementptr i8, ptr %a, i8 %v1
  %v3 = load i8, ptr %v2
  %v4 = icmp eq i8 %v3, 0
  br i1 %v4, label %bb2, label %bb3

bb2:
  %v5 = add i8 %v1, 1
  br i1 false, label %bb1, label %bb3

bb3:
  ret void
}

attributes #0 = { nosync }
