; RUN: opt -passes=loop-vectorize -S %s
; difftest: {"format": 1, "target": "vplan", "settings": {"effort": "quick"}, "verdict": "crash", "blame": "llvm", "signature": "assertion in APInt::getZExtValue from computeMinimumValueSizes: Too many bits for uint64_t", "llvm": "22.1.0", "status": "open", "note": "The search for narrower types goes through an extractvalue, and reads the demanded bits of the aggregate as a 64-bit number."}

target triple = "riscv64-unknown-linux-gnu"

define void @f(ptr %a) #0 {
entry:
  br label %bb1

bb1:
  %v1 = phi i8 [ 0, %entry ], [ %v2, %bb1 ]
  %v2 = add i8 %v1, 1
  %v3 = extractvalue { i8, i64 } zeroinitializer, 1
  %v4 = icmp eq i8 %v1, 1
  %v5 = trunc i64 %v3 to i8
  %v6 = zext i8 %v5 to i16
  %v7 = trunc i16 %v6 to i8
  store i8 %v7, ptr %a
  br i1 %v4, label %bb2, label %bb1

bb2:
  ret void
}

attributes #0 = { "target-cpu"="sifive-p670" }
