; RUN: llc -O0 -mtriple=spirv64-unknown-unknown -filetype=obj %s -o -
; difftest: {"format": 1, "target": "spirv", "settings": {"effort": "quick"}, "verdict": "crash", "blame": "llvm", "signature": "assertion in getBlockStructInstr: isSpvIntrinsic(*BitcastMI, Intrinsic::spv_bitcast) && BitcastMI->getOperand(2).isReg()", "llvm": "22.1.0", "status": "open", "note": "The block of enqueue_kernel is expected behind a pointer cast, which a global one does not have."}

@g = external addrspace(1) global i8

declare i32 @__enqueue_kernel_basic_events(ptr, i32, ptr, i32, ptr addrspace(4), ptr addrspace(4), ptr addrspace(4), ptr addrspace(4))

declare void @f1()

define void @f(ptr %a, ptr addrspace(4) %b) {
entry:
  %v1 = call i32 @__enqueue_kernel_basic_events(ptr %a, i32 0, ptr %a, i32 0, ptr addrspace(4) %b, ptr addrspace(4) %b, ptr addrspace(4) addrspacecast (ptr @f1 to ptr addrspace(4)), ptr addrspace(4) addrspacecast (ptr addrspace(1) @g to ptr addrspace(4)))
  ret void
}
