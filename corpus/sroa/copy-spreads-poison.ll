; RUN: opt -passes=sroa -S %s
; difftest: {"format": 1, "target": "sroa", "settings": {"mode": "modify-cfg"}, "verdict": "miscompile", "blame": "llvm", "signature": "poison spreads when a copy becomes a load and a store", "llvm": "22.1.0", "status": "open", "note": "Poison is kept byte by byte in memory, but not in the values that replace it: a memcpy becomes a typed load and store, so one poison byte poisons its neighbours."}

define void @f(ptr %out) {
  %slot = alloca i16
  store <2 x i8> <i8 1, i8 poison>, ptr %out
  call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr %out, i64 2, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %slot, i64 2, i1 false)
  ret void
}

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
