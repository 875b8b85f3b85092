; RUN: opt -passes=loop-vectorize -mtriple=x86_64-unknown-linux-gnu -vplan-verify-each -S %s
; difftest: {"format": 1, "target": "vplan", "verdict": "mismatch", "blame": "unknown", "signature": "widen.cast: the inferred type is not the emitted one", "llvm": "22.1.0", "status": "fixed", "note": "The check paired a cast that has no debug line with the first step of a derived induction."}

define void @f(i32 %a, ptr %b) {
entry:
  br label %bb1

bb1:
  %v1 = phi i16 [ 0, %entry ], [ %v4, %bb1 ]
  %v2 = phi i32 [ 0, %entry ], [ %v5, %bb1 ]
  %v3 = phi i32 [ 0, %entry ], [ %v6, %bb1 ]
  %v4 = add i16 %v1, 1
  %v5 = sub i32 %v2, %a
  %v6 = add i32 %v3, 1
  %v7 = getelementptr i8, ptr %b, i32 %v3
  %v8 = icmp eq i32 %v3, %a
  %v9 = trunc i32 %v2 to i8
  store i8 %v9, ptr %v7
  br i1 %v8, label %bb2, label %bb1, !llvm.loop !0

bb2:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.vectorize.width", i32 8}
