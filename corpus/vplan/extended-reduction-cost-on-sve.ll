; RUN: opt -passes=loop-vectorize -vplan-verify-each -prefer-inloop-reductions -S %s
; difftest: {"format": 1, "target": "vplan", "llvm_options": ["-prefer-inloop-reductions"], "verdict": "crash", "blame": "llvm", "signature": "fatal error: Cannot implicitly convert a scalable size to a fixed-width size in `TypeSize::operator ScalarTy()`", "llvm": "22.1.0", "status": "open", "note": "AArch64's getExtendedReductionCost takes the size of a scalable vector as fixed when an in-loop sum extends i8 to i16."}

target triple = "aarch64-unknown-linux-gnu"

define void @f(ptr %a) #0 {
entry:
  br label %bb1

bb1:
  %v1 = phi i16 [ 0, %entry ], [ %v4, %bb1 ]
  %v2 = phi i8 [ 0, %entry ], [ %v5, %bb1 ]
  %v3 = zext i8 0 to i16
  %v4 = add i16 %v1, %v3
  %v5 = add i8 %v2, 1
  %v6 = icmp eq i8 %v5, 0
  br i1 %v6, label %bb2, label %bb1

bb2:
  store i16 %v4, ptr %a
  ret void
}

attributes #0 = { "target-features"="+sve2" }
