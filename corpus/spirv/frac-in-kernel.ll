; RUN: llc -O0 -mtriple=spirv64-unknown-unknown -filetype=obj %s -o -
; difftest: {"format": 1, "target": "spirv", "settings": {"effort": "quick"}, "verdict": "crash", "blame": "llvm", "signature": "assertion in SPIRVTargetLowering::finalizeLowering: Expected v-reg", "llvm": "22.1.0", "status": "open", "note": "Outside a shader llvm.spv.frac becomes OpenCL's fract without its pointer operand."}

declare half @llvm.spv.frac.f16(half)

define half @f() {
entry:
  %v1 = call half @llvm.spv.frac.f16(half 0xH0000)
  ret half %v1
}
