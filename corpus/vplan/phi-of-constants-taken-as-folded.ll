; RUN: opt -passes=loop-vectorize -mtriple=x86_64-unknown-linux-gnu -vplan-verify-each -prefer-inloop-reductions -S %s
; difftest: {"format": 1, "target": "vplan", "llvm_options": ["-prefer-inloop-reductions"], "verdict": "mismatch", "blame": "unknown", "signature": "live-in: the inferred type is not the emitted one", "llvm": "22.1.0", "status": "fixed", "note": "The check took a reduction phi of two constants as folded, and paired the next phi with its code."}

define i8 @f(i8 %a, ptr %b) {
entry:
  br label %bb1

bb1:
  %v1 = phi i8 [ 0, %entry ], [ %v5, %bb1 ]
  %v2 = phi i8 [ %a, %entry ], [ %v6, %bb1 ]
  %v3 = phi i8 [ 0, %entry ], [ %v7, %bb1 ]
  %v4 = icmp ugt i8 0, 0
  %v5 = select i1 %v4, i8 %v1, i8 0
  %v6 = add i8 %v2, 0
  %v7 = add i8 %v3, 1
  %v8 = icmp eq i8 %v3, 1
  br i1 %v8, label %bb2, label %bb1

bb2:
  store i8 %v5, ptr %b, align 1
  ret i8 %v6
}
