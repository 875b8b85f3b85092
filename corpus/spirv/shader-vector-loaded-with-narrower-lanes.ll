; RUN: llc -O0 -mtriple=spirv-vulkan-unknown -filetype=obj %s -o -
; difftest: {"format": 1, "target": "spirv", "settings": {"effort": "quick"}, "verdict": "crash", "blame": "llvm", "signature": "assertion in SPIRVLegalizePointerCast::loadVectorFromVector: TargetTypeSize == SourceTypeSize", "llvm": "22.1.0", "status": "open", "note": "Under Vulkan a vector that is loaded from one of another type must fit it: here its lanes are narrower."}

target triple = "spirv-vulkan-unknown"

define void @f() {
entry:
  %v1 = alloca <2 x i16>
  %v2 = load <2 x i8>, ptr %v1
  ret void
}
