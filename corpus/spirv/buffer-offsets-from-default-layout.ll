; RUN: llc -O0 -mtriple=spirv1.6-unknown-vulkan1.3-compute -filetype=obj %s -o - -filetype=asm | grep -o '^[^;]*Op[^;]*' | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: %1 = OpTypeInt 64 0
; WRONG-NEXT: %2 = OpTypeFunction %1
; WRONG-NEXT: %3 = OpTypePointer StorageBuffer %1
; WRONG-NEXT: %4 = OpTypeInt 32 0
; WRONG-NEXT: %5 = OpTypeStruct %4 %1
; WRONG-NEXT: %6 = OpTypePointer StorageBuffer %5
; WRONG-NEXT: %7 = OpTypeRuntimeArray %5
; WRONG-NEXT: %8 = OpTypeStruct %7
; WRONG-NEXT: %9 = OpTypePointer StorageBuffer %8
; WRONG-NEXT: %10 = OpTypeInt 8 0
; WRONG-NEXT: %11 = OpConstant %4 2
; WRONG-NEXT: %12 = OpTypeArray %10 %11
; WRONG-NEXT: %13 = OpTypePointer Function %12
; WRONG-NEXT: %14 = OpConstant %4 0
; WRONG-NEXT: %15 = OpConstant %4 1
; WRONG-NEXT: %16 = OpConstant %10 0
; WRONG-NEXT: %17 = OpConstant %10 98
; WRONG-NEXT: %18 = OpConstantComposite %12 %17 %16
; WRONG-NEXT: %19 = OpVariable %9 StorageBuffer
; WRONG-NEXT: %20 = OpFunction %1 None %2
; WRONG-NEXT: %26 = OpLabel
; WRONG-NEXT: %21 = OpVariable %13 Function %18
; WRONG-NEXT: %22 = OpCopyObject %9 %19
; WRONG-NEXT: %23 = OpAccessChain %6 %22 %14 %14
; WRONG-NEXT: %24 = OpAccessChain %3 %23 %15
; WRONG-NEXT: %25 = OpLoad %1 %24 Aligned 8
; WRONG-NEXT: OpReturnValue %25
; WRONG-NEXT: OpFunctionEnd
; difftest: {"format": 1, "target": "spirv", "verdict": "miscompile", "blame": "llvm", "signature": "a buffer's members are not where the data layout puts them", "llvm": "22.1.0", "status": "open", "note": "A buffer's Offset and ArrayStride come from the default data layout and not the module's: an i64 member is aligned to 4 bytes.", "triage": {"harm": "value", "confirmed": "SPIR-V specification, Offset: the member is decorated with 4, and the data layout puts it at 8", "from_c": "Only under Vulkan, which has no C; the structs of HLSL are packed, and so not affected", "found": "campaign", "tracker": "none found"}}

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-compute"

@name = private constant [2 x i8] c"b\00"

define spir_func i64 @f() {
  %h = call target("spirv.VulkanBuffer", [0 x { i32, i64 }], 12, 1) @llvm.spv.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %e = call ptr addrspace(11) @llvm.spv.resource.getpointer(target("spirv.VulkanBuffer", [0 x { i32, i64 }], 12, 1) %h, i32 0)
  %m = getelementptr { i32, i64 }, ptr addrspace(11) %e, i32 0, i32 1
  %r = load i64, ptr addrspace(11) %m
  ret i64 %r
}
