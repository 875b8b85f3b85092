; RUN: llc -O0 -mtriple=spirv-unknown-vulkan -filetype=obj %s -o -
; difftest: {"format": 1, "target": "spirv", "settings": {"effort": "quick"}, "verdict": "crash", "blame": "llvm", "signature": "fatal error: cannot select G_FCOPYSIGN", "llvm": "22.1.0", "status": "open", "note": "An intrinsic that only OpenCL's library has is not expanded under Vulkan: llvm.copysign."}

target triple = "spirv-unknown-vulkan"

declare float @llvm.copysign.f32(float, float)

define float @f(float %a) {
entry:
  %v1 = call float @llvm.copysign.f32(float 0.000000e+00, float %a)
  ret float %v1
}
