; RUN: opt -passes=loop-vectorize -mtriple=x86_64-unknown-linux-gnu -vplan-verify-each -prefer-inloop-reductions -S %s
; difftest: {"format": 1, "target": "vplan", "llvm_options": ["-prefer-inloop-reductions"], "verdict": "crash", "blame": "llvm", "signature": "assertion in APInt::trunc from canConstantBeExtended: Invalid APInt Truncate request", "llvm": "22.1.0", "status": "open", "note": "Matching an in-loop multiply-accumulate takes any cast for an extension: here a trunc, so the constant factor is truncated to a wider type."}

define void @f(ptr %a) {
entry:
  br label %bb1

bb1:
  %v1 = phi i8 [ 0, %entry ], [ %v5, %bb1 ]
  %v2 = phi i8 [ 0, %entry ], [ %v6, %bb1 ]
  %v3 = trunc i16 0 to i8
  %v4 = mul i8 %v3, 0
  %v5 = add i8 %v1, %v4
  %v6 = add i8 %v2, 1
  %v7 = icmp eq i8 %v6, 0
  br i1 %v7, label %bb2, label %bb1

bb2:
  store i8 %v5, ptr %a
  ret void
}
