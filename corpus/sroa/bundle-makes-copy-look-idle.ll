; RUN: opt -passes=sroa -S %s
; difftest: {"format": 1, "target": "sroa", "verdict": "miscompile", "blame": "llvm", "signature": "a bundle's operand is taken for an end of a memory intrinsic", "llvm": "22.1.0", "status": "open", "note": "A slot that is both a memcpy's source and an operand of its bundle is taken for both ends, so the copy is deleted as idle."}

define void @f(ptr noundef %out) {
  %slot = alloca i8
  store i8 1, ptr %slot
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %slot, i64 1, i1 false) [ "deopt"(ptr %slot) ]
  ret void
}

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
