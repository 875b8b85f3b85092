; RUN: opt -passes=sroa -S %s
; difftest: {"format": 1, "target": "sroa", "verdict": "miscompile", "blame": "llvm", "signature": "a memory intrinsic keeps a dereferenceable size that its slot has lost", "llvm": "22.1.0", "status": "open", "note": "A memory intrinsic that is pointed at a smaller slot gets a new alignment, but keeps its dereferenceable size."}

define void @f() {
  %slot = alloca [4 x i8]
  %from = getelementptr i8, ptr %slot, i64 1
  call void @llvm.memmove.p0.p0.i64(ptr dereferenceable(4) %slot, ptr %from, i64 2, i1 false)
  ret void
}

declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
