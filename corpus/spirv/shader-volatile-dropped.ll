; RUN: llc -O0 -mtriple=spirv-unknown-vulkan1.3-compute -filetype=obj %s -o - -filetype=asm | grep -o '^[^;]*Op[^;]*' | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: %2 = OpTypeVoid
; WRONG-NEXT: %3 = OpTypeFunction %2
; WRONG-NEXT: %4 = OpTypeFloat 32
; WRONG-NEXT: %5 = OpTypePointer StorageBuffer %4
; WRONG-NEXT: %6 = OpTypeVector %4 3
; WRONG-NEXT: %7 = OpTypePointer StorageBuffer %6
; WRONG-NEXT: %8 = OpTypeInt 32 0
; WRONG-NEXT: %9 = OpTypeRuntimeArray %6
; WRONG-NEXT: %10 = OpTypeStruct %9
; WRONG-NEXT: %11 = OpTypePointer StorageBuffer %10
; WRONG-NEXT: %12 = OpTypeInt 8 0
; WRONG-NEXT: %13 = OpConstant %8 4
; WRONG-NEXT: %14 = OpTypeArray %12 %13
; WRONG-NEXT: %15 = OpTypePointer Function %14
; WRONG-NEXT: %16 = OpConstant %8 0
; WRONG-NEXT: %17 = OpConstant %4 0
; WRONG-NEXT: %18 = OpConstant %12 0
; WRONG-NEXT: %19 = OpConstant %12 49
; WRONG-NEXT: %20 = OpConstant %12 48
; WRONG-NEXT: %21 = OpConstant %12 98
; WRONG-NEXT: %22 = OpConstantComposite %14 %21 %20 %19 %18
; WRONG-NEXT: %23 = OpVariable %11 StorageBuffer
; WRONG-NEXT: %24 = OpFunction %2 None %3
; WRONG-NEXT: %1 = OpLabel
; WRONG-NEXT: %25 = OpVariable %15 Function %22
; WRONG-NEXT: %26 = OpCopyObject %11 %23
; WRONG-NEXT: %27 = OpAccessChain %7 %26 %16 %16
; WRONG-NEXT: %28 = OpInBoundsAccessChain %5 %27 %16
; WRONG-NEXT: OpStore %28 %17 Aligned 4
; WRONG-NEXT: OpReturn
; WRONG-NEXT: OpFunctionEnd
; difftest: {"format": 1, "target": "spirv", "verdict": "miscompile", "blame": "llvm", "signature": "no volatile access is left", "llvm": "22.1.0", "status": "open", "note": "Under Vulkan an access through a cast is rebuilt on the leading member, without its volatile flag.", "triage": {"harm": "poison", "confirmed": "LangRef, Volatile Memory Accesses: the output's OpStore has no Volatile operand", "from_c": "Only under Vulkan, which has no C", "found": "campaign", "tracker": "none found"}}

target triple = "spirv-unknown-vulkan1.3-compute"

@g = global [4 x i8] c"b01\00"

declare ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0v3f32_12_1t(target("spirv.VulkanBuffer", [0 x <3 x float>], 12, 1), i32)

declare target("spirv.VulkanBuffer", [0 x <3 x float>], 12, 1) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_a0v3f32_12_1t(i32, i32, i32, i32, ptr)

define void @f() {
entry:
  %v1 = call target("spirv.VulkanBuffer", [0 x <3 x float>], 12, 1) @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_a0v3f32_12_1t(i32 0, i32 0, i32 1, i32 0, ptr @g)
  %v2 = call ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0v3f32_12_1t(target("spirv.VulkanBuffer", [0 x <3 x float>], 12, 1) %v1, i32 0)
  store volatile float 0.000000e+00, ptr addrspace(11) %v2
  ret void
}
