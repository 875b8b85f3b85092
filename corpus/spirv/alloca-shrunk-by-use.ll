; RUN: llc -O0 -mtriple=spirv64-unknown-unknown -filetype=obj %s -o - -filetype=asm | grep -o '^[^;]*Op[^;]*' | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: %3 = OpTypeVoid
; WRONG-NEXT: %4 = OpTypeFunction %3
; WRONG-NEXT: %5 = OpTypeInt 16 0
; WRONG-NEXT: %6 = OpTypePointer Function %5
; WRONG-NEXT: %7 = OpTypeInt 8 0
; WRONG-NEXT: %8 = OpTypePointer Function %7
; WRONG-NEXT: %9 = OpConstantNull %5
; WRONG-NEXT: %10 = OpConstantNull %7
; WRONG-NEXT: %11 = OpFunction %3 None %4
; WRONG-NEXT: %2 = OpLabel
; WRONG-NEXT: %12 = OpVariable %8 Function
; WRONG-NEXT: OpStore %12 %10 Aligned 1
; WRONG-NEXT: %13 = OpBitcast %6 %12
; WRONG-NEXT: OpStore %13 %9 Aligned 2
; WRONG-NEXT: OpReturn
; WRONG-NEXT: OpFunctionEnd
; difftest: {"format": 1, "target": "spirv", "verdict": "miscompile", "blame": "llvm", "signature": "a local variable is declared with a smaller type", "llvm": "22.1.0", "status": "open", "note": "A use overwrites a pointee that the value's definition fixes, and no cast is made: an alloca of a pointer is declared with the type of its first store.", "triage": {"harm": "poison", "confirmed": "SPIR-V specification, OpVariable: it holds one byte, and two are stored through a cast", "from_c": "Not reached: SROA had split the union that was tried", "found": "campaign", "tracker": "none found"}}

define void @f() {
entry:
  %v1 = alloca ptr
  store i8 0, ptr %v1
  store i16 0, ptr %v1
  ret void
}
