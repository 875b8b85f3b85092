; RUN: llc -O0 -mtriple=spirv-unknown-vulkan1.3-compute %s -o -
; difftest: {"format": 1, "target": "spirv", "verdict": "crash", "blame": "llvm", "signature": "unreachable in SPIRVLegalizePointerCast::legalizePointerCast: Unsupported ptrcast user. Please fix.", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/issues/221370", "note": "Under Vulkan a cast is legalised only for loads, stores and GEPs, and the deduction also makes casts for calls."}

target triple = "spirv-unknown-vulkan1.3-compute"

define void @f() {
entry:
  %v1 = alloca { i8 }
  call void @f1(ptr %v1)
  ret void
}

define void @f1(ptr %a) {
entry:
  %v1 = getelementptr i8, ptr %a, i32 0
  ret void
}
