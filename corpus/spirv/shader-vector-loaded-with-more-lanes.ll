; RUN: llc -O0 -mtriple=spirv-unknown-vulkan -filetype=obj %s -o -
; difftest: {"format": 1, "target": "spirv", "settings": {"effort": "quick"}, "verdict": "crash", "blame": "llvm", "signature": "assertion in SPIRVLegalizePointerCast::loadVectorFromVector: TargetType->getNumElements() < SourceType->getNumElements()", "llvm": "22.1.0", "status": "open", "note": "Under Vulkan a vector that is loaded from one of another type must fit it: here it has more lanes."}

target triple = "spirv-unknown-vulkan"

define void @f() {
entry:
  %v1 = alloca <2 x i8>
  %v2 = load <3 x i8>, ptr %v1
  ret void
}
