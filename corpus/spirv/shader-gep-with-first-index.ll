; RUN: llc -O0 -mtriple=spirv-unknown-vulkan1.3-compute %s -o -
; difftest: {"format": 1, "target": "spirv", "verdict": "crash", "blame": "llvm", "signature": "assertion in SPIRVInstructionSelector::selectGEP: Cannot translate GEP to OpAccessChain. First index must be 0.", "llvm": "22.1.0", "status": "open", "note": "Under Vulkan a GEP with a first index other than 0 is rewritten only if its base is known to be an array."}

target triple = "spirv-unknown-vulkan1.3-compute"

define void @f(ptr %a) {
entry:
  %v1 = getelementptr i16, ptr %a, i32 1
  store i16 0, ptr %v1, align 1
  ret void
}
