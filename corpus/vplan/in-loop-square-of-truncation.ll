; RUN: opt -passes=loop-vectorize -mtriple=x86_64-unknown-linux-gnu -vplan-verify-each -prefer-inloop-reductions -S %s
; difftest: {"format": 1, "target": "vplan", "llvm_options": ["-prefer-inloop-reductions"], "verdict": "crash", "blame": "llvm", "signature": "assertion in cast from VPIRFlags::applyFlags: cast<Ty>() argument of incompatible type!", "llvm": "22.1.0", "status": "open", "note": "Matching an in-loop multiply-accumulate takes any cast for an extension: here a trunc, whose flags go to another instruction."}

define void @f(i16 %a, ptr %b) {
entry:
  br label %bb1

bb1:
  %v1 = phi i16 [ 0, %entry ], [ %v6, %bb1 ]
  %v2 = phi i8 [ 0, %entry ], [ %v7, %bb1 ]
  %v3 = trunc i16 %a to i8
  %v4 = mul i8 %v3, %v3
  %v5 = zext i8 %v4 to i16
  %v6 = add i16 %v1, %v5
  %v7 = add i8 %v2, 1
  %v8 = icmp eq i8 %v2, 1
  br i1 %v8, label %bb2, label %bb1

bb2:
  store i16 %v6, ptr %b
  ret void
}
