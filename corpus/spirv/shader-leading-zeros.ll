; RUN: llc -O0 -mtriple=spirv-unknown-vulkan -filetype=obj %s -o -
; difftest: {"format": 1, "target": "spirv", "settings": {"effort": "quick"}, "verdict": "crash", "blame": "llvm", "signature": "fatal error: unable to legalize instruction G_CTLZ", "llvm": "22.1.0", "status": "open", "note": "An intrinsic that only OpenCL's library has is not expanded under Vulkan: llvm.ctlz."}

target triple = "spirv-unknown-vulkan"

declare i8 @llvm.ctlz.i8(i8, i1)

define i8 @f(i8 %a) {
entry:
  %v1 = call i8 @llvm.ctlz.i8(i8 %a, i1 false)
  ret i8 %v1
}
