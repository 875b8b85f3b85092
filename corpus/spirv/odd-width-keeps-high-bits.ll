; RUN: llc -O0 -mtriple=spirv64-unknown-unknown -filetype=obj %s -o - -filetype=asm | grep -o '^[^;]*Op[^;]*' | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: %2 = OpTypeInt 32 0
; WRONG-NEXT: %3 = OpTypeFunction %2 %2
; WRONG-NEXT: %4 = OpConstant %2 1
; WRONG-NEXT: %6 = OpFunction %2 None %3
; WRONG-NEXT: %5 = OpFunctionParameter %2
; WRONG-NEXT: %8 = OpLabel
; WRONG-NEXT: %7 = OpShiftRightLogical %2 %5 %4
; WRONG-NEXT: OpReturnValue %7
; WRONG-NEXT: OpFunctionEnd
; difftest: {"format": 1, "target": "spirv", "verdict": "miscompile", "blame": "llvm", "signature": "behaviour changed: value, in an integer of odd width", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/pull/191393", "note": "An integer of odd width is given a wider type: its high bits are neither cleared nor made the sign.", "triage": {"harm": "value", "confirmed": "native, through Khronos's translator: the C program gives 8388608, not 0", "from_c": "By _BitInt(24)", "found": "aided"}}

target triple = "spirv64-unknown-unknown"

define spir_func i32 @f(i32 %a) {
  %narrow = trunc i32 %a to i24
  %half = lshr i24 %narrow, 1
  %r = zext i24 %half to i32
  ret i32 %r
}
