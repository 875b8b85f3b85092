; RUN: opt -passes=sroa -S %s
; difftest: {"format": 1, "target": "sroa", "verdict": "crash", "blame": "llvm", "signature": "assertion in AllocaSlices::SliceBuilder::visitMemSetInst: Pointer use is not the destination?", "llvm": "22.1.0", "status": "open", "note": "Any use of a slot by a memory intrinsic is taken for one of its ends: a memset asserts when the use is an operand of a bundle."}

define void @f(ptr %out) {
  %slot = alloca i8
  call void @llvm.memset.p0.i64(ptr %out, i8 0, i64 1, i1 false) [ "deopt"(ptr %slot) ]
  ret void
}

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
