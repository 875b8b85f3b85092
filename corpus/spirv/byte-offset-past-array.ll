; RUN: llc -O0 -mtriple=spirv-unknown-vulkan1.3-compute %s -o -
; difftest: {"format": 1, "target": "spirv", "verdict": "crash", "blame": "llvm", "signature": "assertion in SPIRVEmitIntrinsics::walkLogicalAccessChain: Offset < AT->getNumElements() * EltTypeSize", "llvm": "22.1.0", "status": "open", "note": "Under Vulkan a byte offset must lie within the type deduced for its base; here that is only a leading array."}

target triple = "spirv-unknown-vulkan1.3-compute"

define void @f(ptr %a) {
entry:
  %v1 = getelementptr [1 x i8], ptr %a, i32 0
  %v2 = getelementptr i8, ptr %a, i64 1
  ret void
}
