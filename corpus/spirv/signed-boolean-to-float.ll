; RUN: llc -O0 -mtriple=spirv64-unknown-unknown -filetype=obj %s -o - -filetype=asm | grep -o '^[^;]*Op[^;]*' | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: %2 = OpTypeBool
; WRONG-NEXT: %3 = OpTypeFloat 32
; WRONG-NEXT: %4 = OpTypeFunction %3 %2
; WRONG-NEXT: %5 = OpTypeInt 32 0
; WRONG-NEXT: %6 = OpConstantNull %5
; WRONG-NEXT: %7 = OpConstant %5 1
; WRONG-NEXT: %9 = OpFunction %3 None %4
; WRONG-NEXT: %8 = OpFunctionParameter %2
; WRONG-NEXT: %12 = OpLabel
; WRONG-NEXT: %10 = OpSelect %5 %8 %7 %6
; WRONG-NEXT: %11 = OpConvertSToF %3 %10
; WRONG-NEXT: OpReturnValue %11
; WRONG-NEXT: OpFunctionEnd
; difftest: {"format": 1, "target": "spirv", "verdict": "miscompile", "blame": "llvm", "signature": "behaviour changed: value, in sitofp of i1", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/pull/209232", "note": "sitofp of an i1 gives 1.0 for true, where it should give -1.0.", "triage": {"harm": "value", "confirmed": "native, through Khronos's translator: the C program gives 1.0, not -1.0", "from_c": "By a negated comparison that is converted to float", "found": "aided"}}

target triple = "spirv64-unknown-unknown"

define spir_func float @f(i1 %a) {
  %r = sitofp i1 %a to float
  ret float %r
}
