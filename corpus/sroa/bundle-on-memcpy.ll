; RUN: opt -passes=sroa -S %s
; difftest: {"format": 1, "target": "sroa", "verdict": "crash", "blame": "llvm", "signature": "assertion in AllocaSliceRewriter::visitMemTransferInst: (IsDest && II.getRawDest() == OldPtr) || (!IsDest && II.getRawSource() == OldPtr)", "llvm": "22.1.0", "status": "open", "note": "Any use of a slot by a memory intrinsic is taken for one of its ends: a memcpy asserts when the use is an operand of a bundle."}

define void @f(ptr %out, ptr %in) {
  %slot = alloca i8
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %in, i64 1, i1 false) [ "deopt"(ptr %slot) ]
  ret void
}

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
