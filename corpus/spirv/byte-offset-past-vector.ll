; RUN: llc -O0 -mtriple=spirv-unknown-vulkan1.3-compute %s -o -
; difftest: {"format": 1, "target": "spirv", "verdict": "crash", "blame": "llvm", "signature": "assertion in SPIRVEmitIntrinsics::walkLogicalAccessChain: Offset < VT->getNumElements() * EltTypeSize", "llvm": "22.1.0", "status": "open", "note": "Under Vulkan a byte offset must lie within the type deduced for its base; here that is only a leading vector."}

target triple = "spirv-unknown-vulkan1.3-compute"

define void @f1(ptr %a) {
entry:
  store <3 x i32> <i32 2, i32 1, i32 2>, ptr %a, align 1
  %v1 = getelementptr i8, ptr %a, i32 32
  store float 0.000000e+00, ptr %v1, align 1
  ret void
}
