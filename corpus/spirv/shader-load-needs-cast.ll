; RUN: llc -O0 -mtriple=spirv-unknown-vulkan1.3-compute %s -o -
; difftest: {"format": 1, "target": "spirv", "verdict": "crash", "blame": "llvm", "signature": "unreachable in SPIRVLegalizePointerCast::legalizePointerCast: Unimplemented implicit down-cast from load.", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/issues/136780", "note": "Under Vulkan a load whose address was deduced to have an unrelated type cannot be legalised."}

target triple = "spirv-unknown-vulkan1.3-compute"

define void @f(ptr %a) {
entry:
  %v1 = getelementptr i8, ptr %a, i64 0
  %v2 = load i16, ptr %v1
  ret void
}
