; RUN: llc -O0 -mtriple=spirv64-unknown-unknown -filetype=obj %s -o - -filetype=asm | grep -o '^[^;]*Op[^;]*' | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: %2 = OpTypeInt 8 0
; WRONG-NEXT: %3 = OpTypeBool
; WRONG-NEXT: %4 = OpTypeFunction %3 %2 %2
; WRONG-NEXT: %5 = OpTypeStruct %2 %2
; WRONG-NEXT: %6 = OpConstantNull %2
; WRONG-NEXT: %9 = OpFunction %3 None %4
; WRONG-NEXT: %7 = OpFunctionParameter %2
; WRONG-NEXT: %8 = OpFunctionParameter %2
; WRONG-NEXT: %14 = OpLabel
; WRONG-NEXT: %10 = OpSMulExtended %5 %7 %8
; WRONG-NEXT: %11 = OpCompositeExtract %2 %10 0
; WRONG-NEXT: %12 = OpCompositeExtract %2 %10 1
; WRONG-NEXT: %13 = OpINotEqual %3 %12 %6
; WRONG-NEXT: OpReturnValue %13
; WRONG-NEXT: OpFunctionEnd
; difftest: {"format": 1, "target": "spirv", "verdict": "miscompile", "blame": "llvm", "signature": "behaviour changed: value, in llvm.smul.with.overflow", "llvm": "22.1.0", "status": "open", "note": "llvm.smul.with.overflow takes any high half other than zero for an overflow, so each negative product has one.", "triage": {"harm": "value", "confirmed": "SPIR-V specification, OpSMulExtended: the high half of -2 * 3 is -1, which the output compares with 0", "from_c": "By __builtin_mul_overflow", "found": "aided", "tracker": "none found"}}

target triple = "spirv64-unknown-unknown"

define spir_func i1 @f(i8 %a, i8 %b) {
  %pair = call { i8, i1 } @llvm.smul.with.overflow.i8(i8 %a, i8 %b)
  %r = extractvalue { i8, i1 } %pair, 1
  ret i1 %r
}
