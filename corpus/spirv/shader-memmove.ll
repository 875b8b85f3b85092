; RUN: llc -O0 -mtriple=spirv-unknown-vulkan -filetype=obj %s -o - | spirv-val -
; difftest: {"format": 1, "target": "spirv", "settings": {"effort": "quick", "needs": "spirv-val"}, "verdict": "invalid-output", "blame": "llvm", "signature": "spirv-val: Opcode ConvertPtrToU requires one of these capabilities: Addresses PhysicalStorageBufferAddresses", "llvm": "22.1.0", "status": "open", "note": "Under Vulkan a memmove is expanded into a comparison of addresses, which logical SPIR-V does not have."}

target triple = "spirv-unknown-vulkan"

declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)

define void @f(ptr %a) {
entry:
  call void @llvm.memmove.p0.p0.i64(ptr %a, ptr %a, i64 -1, i1 false)
  ret void
}
