; RUN: llc -O0 -mtriple=spirv64-unknown-unknown -filetype=obj %s -o - -filetype=asm | grep -o '^[^;]*Op[^;]*' | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: %3 = OpTypeInt 32 0
; WRONG-NEXT: %4 = OpTypePointer Function %3
; WRONG-NEXT: %5 = OpTypeVoid
; WRONG-NEXT: %6 = OpTypeFunction %5 %4
; WRONG-NEXT: %7 = OpConstantNull %3
; WRONG-NEXT: %9 = OpFunction %5 None %6
; WRONG-NEXT: %8 = OpFunctionParameter %4
; WRONG-NEXT: %2 = OpLabel
; WRONG-NEXT: OpStore %8 %7 Aligned 4
; WRONG-NEXT: OpReturn
; WRONG-NEXT: OpFunctionEnd
; difftest: {"format": 1, "target": "spirv", "settings": {"effort": "quick"}, "verdict": "miscompile", "blame": "llvm", "signature": "an integer of odd width is accessed as a wider one", "llvm": "22.1.0", "status": "open", "note": "An integer of odd width is given a wider type: a store of three bytes writes four.", "triage": {"harm": "value", "confirmed": "SPIR-V specification, OpStore: it writes its whole 32-bit object", "found": "campaign"}}

define void @f(ptr %a) {
entry:
  store i17 0, ptr %a
  ret void
}
