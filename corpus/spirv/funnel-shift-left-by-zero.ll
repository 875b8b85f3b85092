; RUN: llc -O0 -mtriple=spirv64-unknown-unknown -filetype=obj %s -o - -filetype=asm | grep -o '^[^;]*Op[^;]*' | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: %3 = OpTypeInt 32 0
; WRONG-NEXT: %4 = OpTypeFunction %3 %3 %3 %3
; WRONG-NEXT: %5 = OpConstant %3 32
; WRONG-NEXT: %9 = OpFunction %3 None %4
; WRONG-NEXT: %6 = OpFunctionParameter %3
; WRONG-NEXT: %7 = OpFunctionParameter %3
; WRONG-NEXT: %8 = OpFunctionParameter %3
; WRONG-NEXT: %20 = OpLabel
; WRONG-NEXT: %10 = OpFunctionCall %3 %11 %6 %7 %8
; WRONG-NEXT: OpReturnValue %10
; WRONG-NEXT: OpFunctionEnd
; WRONG-NEXT: %11 = OpFunction %3 None %4
; WRONG-NEXT: %12 = OpFunctionParameter %3
; WRONG-NEXT: %13 = OpFunctionParameter %3
; WRONG-NEXT: %14 = OpFunctionParameter %3
; WRONG-NEXT: %2 = OpLabel
; WRONG-NEXT: %15 = OpUMod %3 %14 %5
; WRONG-NEXT: %16 = OpShiftLeftLogical %3 %12 %15
; WRONG-NEXT: %17 = OpISub %3 %5 %15
; WRONG-NEXT: %18 = OpShiftRightLogical %3 %13 %17
; WRONG-NEXT: %19 = OpBitwiseOr %3 %16 %18
; WRONG-NEXT: OpReturnValue %19
; WRONG-NEXT: OpFunctionEnd
; difftest: {"format": 1, "target": "spirv", "verdict": "miscompile", "blame": "llvm", "signature": "behaviour changed: value, in llvm.fshl", "llvm": "22.1.0", "status": "open", "note": "A funnel shift becomes two shifts, and with a count of zero one of them is by the full width: llvm.fshl.", "triage": {"harm": "poison", "confirmed": "SPIR-V specification, OpShiftRightLogical: a shift by the width is undefined, and the LangRef defines a funnel shift by zero", "from_c": "InstCombine makes llvm.fshl of a guarded pair of shifts", "found": "aided", "tracker": "none found"}}

target triple = "spirv64-unknown-unknown"

define spir_func i32 @f(i32 %a, i32 %b, i32 %n) {
  %r = call i32 @llvm.fshl.i32(i32 %a, i32 %b, i32 %n)
  ret i32 %r
}
