; RUN: llc -O1 -mtriple=spirv-unknown-vulkan1.3-compute -filetype=obj %s -o - | spirv-val -
; difftest: {"format": 1, "target": "spirv", "settings": {"opt-level": "1", "needs": "spirv-val"}, "verdict": "invalid-output", "blame": "llvm", "signature": "spirv-val: OpSelectionMerge must immediately precede either an OpBranchConditional or OpSwitch instruction", "llvm": "22.1.0", "status": "open", "note": "When optimising, an instruction is hoisted to just before a branch, and so comes between that and its merge instruction: a repeated one, and OpSelectionMerge."}

target triple = "spirv-unknown-vulkan1.3-compute"

declare ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0v2i32_12_1t(target("spirv.VulkanBuffer", [0 x <2 x i32>], 12, 1), i32)

define i32 @f(i1 %a, i32 %b, target("spirv.VulkanBuffer", [0 x <2 x i32>], 12, 1) %c) {
entry:
  br i1 %a, label %bb2, label %bb1

bb1:
  %v1 = urem i32 %b, 1
  %v2 = call ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0v2i32_12_1t(target("spirv.VulkanBuffer", [0 x <2 x i32>], 12, 1) %c, i32 %v1)
  store i32 0, ptr addrspace(11) %v2
  br label %bb2

bb2:
  %v3 = urem i32 %b, 1
  ret i32 %v3
}
