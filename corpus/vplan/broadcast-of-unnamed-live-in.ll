; RUN: opt -passes=loop-vectorize -mtriple=x86_64-unknown-linux-gnu -vplan-verify-each -S %s
; difftest: {"format": 1, "target": "vplan", "verdict": "mismatch", "blame": "unknown", "signature": "live-in: the inferred type is not the emitted one", "llvm": "22.1.0", "status": "fixed", "note": "The check paired the broadcast of one unnamed live-in with that of another."}

define i8 @f(i8 %a, ptr %b, ptr %c) {
entry:
  br label %bb1

bb1:
  %v1 = phi i8 [ 0, %entry ], [ %v5, %bb1 ]
  %v2 = phi i8 [ 0, %entry ], [ %v6, %bb1 ]
  %v3 = load i8, ptr %b
  %v4 = icmp eq i8 %v2, %v3
  %v5 = select i1 %v4, i8 %v1, i8 0
  %v6 = add i8 %v2, 1
  %v7 = icmp eq i8 %v2, %a
  store i8 0, ptr %c
  br i1 %v7, label %bb2, label %bb1

bb2:
  ret i8 %v5
}
