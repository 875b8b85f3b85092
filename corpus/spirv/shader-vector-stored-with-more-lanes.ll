; RUN: llc -O0 -mtriple=spirv-unknown-vulkan-library -filetype=obj %s -o -
; difftest: {"format": 1, "target": "spirv", "settings": {"effort": "quick"}, "verdict": "crash", "blame": "llvm", "signature": "assertion in SPIRVLegalizePointerCast::storeVectorFromVector: DstType->getNumElements() >= SrcType->getNumElements()", "llvm": "22.1.0", "status": "open", "note": "Under Vulkan a vector that is stored over one of another type must fit it: here it has more lanes."}

target triple = "spirv-unknown-vulkan-library"

define void @f() {
entry:
  %v1 = alloca <2 x i8>
  store <3 x i8> zeroinitializer, ptr %v1
  ret void
}
