; RUN: opt -passes=loop-vectorize -vplan-verify-each -S %s
; difftest: {"format": 1, "target": "vplan", "verdict": "invalid-output", "blame": "llvm", "signature": "plan verifier: Found phi-like recipe after non-phi recipe: WIDEN-PHI", "llvm": "22.1.0", "status": "open", "note": "A widened phi is left after the offset of a scalarised pointer induction, and a release build emits invalid IR: that of a truncated induction."}

target triple = "aarch64-unknown-linux-gnu"

define void @f(i16 %a, ptr %b) #0 {
entry:
  br label %bb1

bb1:
  %v1 = phi i16 [ 0, %entry ], [ %v3, %bb1 ]
  %v2 = phi ptr [ null, %entry ], [ %v4, %bb1 ]
  %v3 = add i16 %v1, 1
  %v4 = getelementptr i8, ptr %v2, i32 1
  %v5 = getelementptr i16, ptr %b, i16 %v1
  %v6 = icmp eq i16 %v1, %a
  %v7 = load i8, ptr %v5
  %v8 = trunc i16 %v1 to i8
  store i8 %v7, ptr %v5
  store i8 %v8, ptr %v2
  br i1 %v6, label %bb2, label %bb1

bb2:
  store ptr %v4, ptr %b
  ret void
}

attributes #0 = { "target-cpu"="cortex-a510" vscale_range(4,4) }
