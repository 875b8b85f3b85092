; RUN: opt -passes=loop-vectorize -mtriple=x86_64-unknown-linux-gnu -vplan-verify-each -S %s
; difftest: {"format": 1, "target": "vplan", "verdict": "crash", "blame": "llvm", "signature": "assertion in ScalarEvolution::getAddExpr: SCEVAddExpr operand types don't match!", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/issues/217547", "note": "Proving a loop's loads safe uses the size of a dereferenceable assumption in its own type, not the pointer's index type: here it is narrower, and is subtracted."}

declare void @llvm.assume(i1)

define void @f(ptr noundef %a, i8 %b) #0 {
entry:
  call void @llvm.assume(i1 true) [ "align"(ptr %a, i64 1), "dereferenceable"(ptr %a, i8 %b) ]
  br label %bb1

bb1:
  %v1 = phi i8 [ 0, %entry ], [ %v4, %bb3 ]
  %v2 = getelementptr i8, ptr %a, i8 %v1
  br i1 false, label %bb3, label %bb2

bb2:
  %v3 = load i8, ptr %v2
  br label %bb3

bb3:
  %v4 = add i8 %v1, 1
  br i1 true, label %bb4, label %bb1

bb4:
  ret void
}

attributes #0 = { nosync }
