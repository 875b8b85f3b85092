; RUN: llc -O0 -mtriple=spirv1.6-unknown-vulkan1.3-compute -filetype=obj %s -o - | spirv-val -
; difftest: {"format": 1, "target": "spirv", "settings": {"needs": "spirv-val"}, "verdict": "invalid-output", "blame": "llvm", "signature": "spirv-val: Opcode Ordered requires one of these capabilities: Kernel", "llvm": "22.1.0", "status": "open", "note": "Under Vulkan fcmp ord and uno become OpOrdered and OpUnordered, which only a kernel may use."}

target triple = "spirv1.6-unknown-vulkan1.3-compute"

define spir_func i1 @f(float %a, float %b) {
  %r = fcmp ord float %a, %b
  ret i1 %r
}
