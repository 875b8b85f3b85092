; RUN: opt -passes=loop-vectorize -S %s -vplan-verify-each 2>&1 | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: Found phi-like recipe after non-phi recipe: FIRST-ORDER-RECURRENCE-PHI ir<%v3> = phi ir<0>, ir<%v7>
; difftest: {"format": 1, "target": "vplan", "verdict": "invalid-output", "blame": "llvm", "signature": "plan verifier: Found phi-like recipe after non-phi recipe: FIRST-ORDER-RECURRENCE-PHI", "llvm": "22.1.0", "status": "open", "note": "A widened phi is left after the offset of a scalarised pointer induction, and a release build emits invalid IR: that of a recurrence."}


target triple = "aarch64-unknown-linux-gnu"

define void @f(ptr %a) #0 {
entry:
  br label %bb1

bb1:
  %v1 = phi i8 [ 0, %entry ], [ %v5, %bb1 ]
  %v2 = phi ptr [ null, %entry ], [ %v6, %bb1 ]
  %v3 = phi i8 [ 0, %entry ], [ %v7, %bb1 ]
  %v4 = phi ptr [ null, %entry ], [ %v10, %bb1 ]
  %v5 = add i8 %v1, 1
  %v6 = getelementptr i8, ptr %v2, i32 1
  %v7 = load i8, ptr %v4
  %v8 = add i8 %v3, 1
  %v9 = icmp eq i8 %v5, 0
  %v10 = getelementptr i8, ptr %v4, i64 2
  store i8 %v8, ptr %v2
  br i1 %v9, label %bb2, label %bb1

bb2:
  store ptr %v6, ptr %a
  ret void
}

attributes #0 = { "target-cpu"="a64fx" }
