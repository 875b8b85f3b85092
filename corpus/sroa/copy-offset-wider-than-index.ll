; RUN: opt -passes=sroa -S %s
; difftest: {"format": 1, "target": "sroa", "settings": {"mode": "modify-cfg"}, "verdict": "crash", "blame": "llvm", "signature": "assertion in APInt::APInt from AllocaSliceRewriter::visitMemTransferInst: Value is not an N-bit unsigned value", "llvm": "22.1.0", "status": "open", "note": "The offset into the other side of a split memcpy does not fit the index type, in a slot larger than its address space."}

target datalayout = "p:32:32-Fi8"

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define void @f(ptr %a) {
entry:
  %v1 = alloca [4405854208 x i8]
  %v2 = getelementptr i8, ptr %v1, i64 1
  call void @llvm.memcpy.p0.p0.i64(ptr %v1, ptr %a, i64 4405854208, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %v2, ptr %v1, i64 4294967296, i1 false)
  ret void
}
