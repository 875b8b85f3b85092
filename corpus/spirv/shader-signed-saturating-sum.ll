; RUN: llc -O0 -mtriple=spirv-unknown-vulkan -filetype=obj %s -o -
; difftest: {"format": 1, "target": "spirv", "settings": {"effort": "quick"}, "verdict": "crash", "blame": "llvm", "signature": "fatal error: cannot select G_SADDSAT", "llvm": "22.1.0", "status": "open", "note": "An intrinsic that only OpenCL's library has is not expanded under Vulkan: llvm.sadd.sat."}

target triple = "spirv-unknown-vulkan"

declare i8 @llvm.sadd.sat.i8(i8, i8)

define i8 @f() {
entry:
  %v1 = call i8 @llvm.sadd.sat.i8(i8 0, i8 0)
  ret i8 %v1
}
