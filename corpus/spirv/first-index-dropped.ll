; RUN: llc -O0 -mtriple=spirv1.6-unknown-vulkan1.3-compute -filetype=obj %s -o - -filetype=asm | grep -o '^[^;]*Op[^;]*' | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: %1 = OpTypeInt 8 0
; WRONG-NEXT: %2 = OpTypeFunction %1 %1 %1
; WRONG-NEXT: %3 = OpTypePointer Function %1
; WRONG-NEXT: %4 = OpTypeInt 32 0
; WRONG-NEXT: %5 = OpConstant %4 2
; WRONG-NEXT: %6 = OpTypeArray %1 %5
; WRONG-NEXT: %7 = OpTypePointer Function %6
; WRONG-NEXT: %8 = OpConstant %4 1
; WRONG-NEXT: %9 = OpConstant %4 0
; WRONG-NEXT: %12 = OpFunction %1 None %2
; WRONG-NEXT: %10 = OpFunctionParameter %1
; WRONG-NEXT: %11 = OpFunctionParameter %1
; WRONG-NEXT: %18 = OpLabel
; WRONG-NEXT: %13 = OpVariable %7 Function
; WRONG-NEXT: %14 = OpAccessChain %3 %13 %9
; WRONG-NEXT: %15 = OpAccessChain %3 %13 %8
; WRONG-NEXT: OpStore %14 %10 Aligned 1
; WRONG-NEXT: OpStore %15 %11 Aligned 1
; WRONG-NEXT: %16 = OpAccessChain %3 %14
; WRONG-NEXT: %17 = OpLoad %1 %16 Aligned 1
; WRONG-NEXT: OpReturnValue %17
; WRONG-NEXT: OpFunctionEnd
; difftest: {"format": 1, "target": "spirv", "verdict": "miscompile", "blame": "llvm", "signature": "the first index of a GEP is dropped", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/issues/201662", "note": "Under Vulkan a byte offset that leaves its base's pointee gives an access chain with no index, so the base itself is accessed.", "triage": {"harm": "value", "confirmed": "SPIR-V specification, OpAccessChain: with no index it is its base, element 0, where the input reads element 1", "from_c": "Only under Vulkan, which has no C; the HLSL that was tried is indexed from the variable", "found": "campaign"}}

target triple = "spirv1.6-unknown-vulkan1.3-compute"

define spir_func i8 @f(i8 %a, i8 %b) {
  %pair = alloca [2 x i8]
  %first = getelementptr [2 x i8], ptr %pair, i32 0, i32 0
  %second = getelementptr [2 x i8], ptr %pair, i32 0, i32 1
  store i8 %a, ptr %first
  store i8 %b, ptr %second
  %next = getelementptr i8, ptr %first, i32 1
  %r = load i8, ptr %next
  ret i8 %r
}
