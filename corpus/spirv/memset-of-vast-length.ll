; RUN: llc -O0 -mtriple=spirv64-unknown-unknown -filetype=obj %s -o -
; difftest: {"format": 1, "target": "spirv", "settings": {"effort": "quick"}, "verdict": "crash", "blame": "llvm", "signature": "assertion in MachineInstr::addOperand: Cannot add more operands.", "llvm": "22.1.0", "status": "open", "note": "A memset of a constant length becomes a constant array of that length, however long."}

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define void @f(ptr %a) {
entry:
  call void @llvm.memset.p0.i64(ptr %a, i8 1, i64 -1, i1 false)
  ret void
}
