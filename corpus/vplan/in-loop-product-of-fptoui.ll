; RUN: opt -passes=loop-vectorize -vplan-verify-each -S %s
; difftest: {"format": 1, "target": "vplan", "verdict": "crash", "blame": "llvm", "signature": "assertion in ConstantExpr::getCast from tryToFoldLiveIns: Invalid constantexpr cast!", "llvm": "22.1.0", "status": "open", "note": "Matching an in-loop multiply-accumulate takes any cast for an extension: here an fptoui, and on MVE this needs no options."}

target triple = "thumbv8.1m.main-none-none-eabi"

define void @f(ptr %a) #0 {
entry:
  br label %bb1

bb1:
  %v1 = phi i32 [ 0, %entry ], [ %v5, %bb1 ]
  %v2 = phi i8 [ 0, %entry ], [ %v6, %bb1 ]
  %v3 = fptoui float 0.000000e+00 to i32
  %v4 = mul i32 %v3, 0
  %v5 = add i32 %v1, %v4
  %v6 = add i8 %v2, 1
  %v7 = icmp eq i8 %v2, 1
  br i1 %v7, label %bb2, label %bb1

bb2:
  store i32 %v5, ptr %a
  ret void
}

attributes #0 = { "target-features"="+mve.fp" }
