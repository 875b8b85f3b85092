; RUN: llc -O1 -mtriple=spirv64-unknown-unknown -filetype=obj %s -o - -filetype=asm | grep -o '^[^;]*Op[^;]*' | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: %3 = OpTypeVoid
; WRONG-NEXT: %4 = OpTypeFunction %3
; WRONG-NEXT: %5 = OpTypeInt 16 0
; WRONG-NEXT: %6 = OpTypePointer CrossWorkgroup %5
; WRONG-NEXT: %7 = OpTypeInt 64 0
; WRONG-NEXT: %8 = OpTypePointer CrossWorkgroup %7
; WRONG-NEXT: %9 = OpTypeInt 32 0
; WRONG-NEXT: %10 = OpConstantNull %5
; WRONG-NEXT: %11 = OpConstant %7 4
; WRONG-NEXT: %12 = OpVariable %8 CrossWorkgroup
; WRONG-NEXT: %13 = OpConstantNull %9
; WRONG-NEXT: %14 = OpFunction %3 None %4
; WRONG-NEXT: %2 = OpLabel
; WRONG-NEXT: %15 = OpBitcast %6 %12
; WRONG-NEXT: %16 = OpInBoundsPtrAccessChain %6 %15 %11
; WRONG-NEXT: %17 = OpAtomicIAdd %5 %16 %13 %13 %10
; WRONG-NEXT: OpReturn
; WRONG-NEXT: OpFunctionEnd
; difftest: {"format": 1, "target": "spirv", "settings": {"opt-level": "1"}, "verdict": "miscompile", "blame": "llvm", "signature": "an index is scaled by the size of another type", "llvm": "22.1.0", "status": "open", "note": "A use overwrites a pointee that the value's definition fixes, and no cast is made: a byte GEP takes the type of an atomic, and its offset counts in those.", "triage": {"harm": "value", "confirmed": "native, through Khronos's translator: the program adds to counts[4], not to counts[1]", "from_c": "From OpenCL C, by an atomic on an element of a global array, in a loop", "found": "campaign", "tracker": "none found"}}

@g = external addrspace(1) global i64

define void @f() {
entry:
  %v1 = getelementptr i8, ptr addrspace(1) @g, i64 4
  br label %bb1

bb1:
  %v2 = atomicrmw add ptr addrspace(1) %v1, i16 0 monotonic
  ret void
}
