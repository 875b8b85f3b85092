; RUN: llc -O0 -mtriple=spirv1.6-unknown-vulkan1.3-compute -filetype=obj %s -o - -filetype=asm | grep -o '^[^;]*Op[^;]*' | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: %1 = OpTypeFloat 32
; WRONG-NEXT: %2 = OpTypeVector %1 3
; WRONG-NEXT: %3 = OpTypeFunction %1 %2 %2
; WRONG-NEXT: %4 = OpTypePointer Function %1
; WRONG-NEXT: %5 = OpTypePointer Function %2
; WRONG-NEXT: %6 = OpTypeInt 32 0
; WRONG-NEXT: %7 = OpConstant %6 5
; WRONG-NEXT: %8 = OpTypeArray %2 %7
; WRONG-NEXT: %9 = OpTypePointer Function %8
; WRONG-NEXT: %10 = OpTypeInt 64 0
; WRONG-NEXT: %11 = OpConstant %10 4
; WRONG-NEXT: %12 = OpConstant %6 4
; WRONG-NEXT: %13 = OpConstant %6 3
; WRONG-NEXT: %14 = OpConstant %6 0
; WRONG-NEXT: %17 = OpFunction %1 None %3
; WRONG-NEXT: %15 = OpFunctionParameter %2
; WRONG-NEXT: %16 = OpFunctionParameter %2
; WRONG-NEXT: %24 = OpLabel
; WRONG-NEXT: %18 = OpVariable %9 Function
; WRONG-NEXT: %19 = OpAccessChain %5 %18 %13
; WRONG-NEXT: OpStore %19 %15 Aligned 16
; WRONG-NEXT: %20 = OpAccessChain %5 %18 %12
; WRONG-NEXT: OpStore %20 %16 Aligned 16
; WRONG-NEXT: %21 = OpAccessChain %5 %18 %11
; WRONG-NEXT: %22 = OpAccessChain %4 %21 %14
; WRONG-NEXT: %23 = OpLoad %1 %22 Aligned 4
; WRONG-NEXT: OpReturnValue %23
; WRONG-NEXT: OpFunctionEnd
; difftest: {"format": 1, "target": "spirv", "verdict": "miscompile", "blame": "llvm", "signature": "a byte offset is divided by the size of an element without its padding", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/pull/202593", "note": "Under Vulkan a byte offset is divided by an element's size without its padding: in an array of three-lane vectors it reaches a later element.", "triage": {"harm": "value", "confirmed": "SPIR-V specification, OpAccessChain: the index is 4, where the input reads row 3", "from_c": "Only under Vulkan; from HLSL, by a constant index into a shared array of float3", "found": "campaign"}}

target triple = "spirv1.6-unknown-vulkan1.3-compute"
define internal spir_func float @f(<3 x float> %a, <3 x float> %b) {
  %rows = alloca [5 x <3 x float>], align 16
  %third = getelementptr [5 x <3 x float>], ptr %rows, i32 0, i32 3
  store <3 x float> %a, ptr %third, align 16
  %fourth = getelementptr [5 x <3 x float>], ptr %rows, i32 0, i32 4
  store <3 x float> %b, ptr %fourth, align 16
  %at = getelementptr i8, ptr %rows, i32 48
  %r = load float, ptr %at, align 4
  ret float %r
}
