; RUN: llc -O0 -mtriple=spirv-unknown-vulkan1.3-compute %s -o -
; difftest: {"format": 1, "target": "spirv", "verdict": "crash", "blame": "llvm", "signature": "unreachable in SPIRVLegalizePointerCast::transformStore: Unsupported ptrcast use in store. Please fix.", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/issues/136780", "note": "Under Vulkan a store whose address was deduced to have an unrelated type cannot be legalised."}

target triple = "spirv-unknown-vulkan1.3-compute"

define void @f(ptr %a) {
entry:
  %v1 = getelementptr i8, ptr %a, i64 0
  store i16 0, ptr %v1
  ret void
}
