; RUN: llc -O0 -mtriple=spirv-unknown-vulkan1.3-compute -filetype=obj %s -o - -filetype=asm | grep -o '^[^;]*Op[^;]*' | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: %2 = OpTypeVoid
; WRONG-NEXT: %3 = OpTypeFunction %2
; WRONG-NEXT: %4 = OpTypeFloat 32
; WRONG-NEXT: %5 = OpTypePointer StorageBuffer %4
; WRONG-NEXT: %6 = OpTypeInt 32 0
; WRONG-NEXT: %7 = OpTypeStruct %6 %4 %6
; WRONG-NEXT: %8 = OpTypeStruct %7 %4 %6 %4
; WRONG-NEXT: %9 = OpTypePointer StorageBuffer %8
; WRONG-NEXT: %10 = OpTypeRuntimeArray %8
; WRONG-NEXT: %11 = OpTypeStruct %10
; WRONG-NEXT: %12 = OpTypePointer StorageBuffer %11
; WRONG-NEXT: %13 = OpTypeInt 8 0
; WRONG-NEXT: %14 = OpConstant %6 4
; WRONG-NEXT: %15 = OpTypeArray %13 %14
; WRONG-NEXT: %16 = OpTypePointer Function %15
; WRONG-NEXT: %17 = OpConstant %6 0
; WRONG-NEXT: %18 = OpConstant %4 0
; WRONG-NEXT: %19 = OpConstant %6 1
; WRONG-NEXT: %20 = OpConstant %13 0
; WRONG-NEXT: %21 = OpConstant %13 49
; WRONG-NEXT: %22 = OpConstant %13 48
; WRONG-NEXT: %23 = OpConstant %13 98
; WRONG-NEXT: %24 = OpConstantComposite %15 %23 %22 %21 %20
; WRONG-NEXT: %25 = OpVariable %12 StorageBuffer
; WRONG-NEXT: %26 = OpFunction %2 None %3
; WRONG-NEXT: %1 = OpLabel
; WRONG-NEXT: %27 = OpVariable %16 Function %24
; WRONG-NEXT: %28 = OpCopyObject %12 %25
; WRONG-NEXT: %29 = OpAccessChain %9 %28 %17 %17
; WRONG-NEXT: %30 = OpAccessChain %5 %29 %19
; WRONG-NEXT: OpStore %30 %18 Aligned 4
; WRONG-NEXT: OpReturn
; WRONG-NEXT: OpFunctionEnd
; difftest: {"format": 1, "target": "spirv", "verdict": "miscompile", "blame": "llvm", "signature": "the indices of a GEP are applied to the enclosing type", "llvm": "22.1.0", "status": "open", "note": "Under Vulkan a GEP on a buffer element's leading struct is not preceded by an index into the element: its indices select a member of the element itself.", "triage": {"harm": "value", "confirmed": "SPIR-V specification, OpAccessChain: index 1 selects a member of the outer struct, not of the inner", "from_c": "Only under Vulkan, which has no C; the HLSL that was tried gives byte offsets", "found": "campaign", "tracker": "none found"}}

target triple = "spirv-unknown-vulkan1.3-compute"

%S0 = type { i32, float, i32 }
%S2 = type { %S0, float, i32, float }

@g = private constant [4 x i8] c"b01\00"

declare ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0s_S2s_12_1t(target("spirv.VulkanBuffer", [0 x %S2], 12, 1), i32)

declare target("spirv.VulkanBuffer", [0 x %S2], 12, 1) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_a0s_S2s_12_1t(i32, i32, i32, i32, ptr)

define void @f() {
entry:
  %v1 = call target("spirv.VulkanBuffer", [0 x %S2], 12, 1) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_a0s_S2s_12_1t(i32 0, i32 0, i32 1, i32 0, ptr @g)
  %v2 = call ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0s_S2s_12_1t(target("spirv.VulkanBuffer", [0 x %S2], 12, 1) %v1, i32 0)
  %v3 = getelementptr %S0, ptr addrspace(11) %v2, i32 0, i32 1
  store float 0.000000e+00, ptr addrspace(11) %v3
  ret void
}
