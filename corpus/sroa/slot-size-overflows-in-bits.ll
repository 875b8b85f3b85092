; RUN: opt -passes=sroa -S %s
; difftest: {"format": 1, "target": "sroa", "settings": {"mode": "modify-cfg"}, "verdict": "crash", "blame": "llvm", "signature": "assertion in IntegerType::get from isIntegerWideningViable: bitwidth too small", "llvm": "22.1.0", "status": "open", "note": "The size in bits of a slot of 2^61 bytes wraps to zero, and integer widening asks for an i0."}

define void @f(i64 %length) {
  %slot = alloca [2305843009213693952 x i8]
  call void @llvm.memset.p0.i64(ptr %slot, i8 0, i64 %length, i1 false)
  ret void
}

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
