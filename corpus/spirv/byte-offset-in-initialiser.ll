; RUN: llc -O0 -mtriple=spirv64-unknown-unknown -filetype=obj %s -o - -filetype=asm | grep -o '^[^;]*Op[^;]*' | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: %2 = OpTypeVoid
; WRONG-NEXT: %3 = OpTypeFunction %2
; WRONG-NEXT: %4 = OpTypeInt 8 0
; WRONG-NEXT: %5 = OpTypePointer CrossWorkgroup %4
; WRONG-NEXT: %6 = OpTypeInt 32 0
; WRONG-NEXT: %7 = OpConstant %6 4
; WRONG-NEXT: %8 = OpTypeArray %6 %7
; WRONG-NEXT: %9 = OpTypePointer CrossWorkgroup %5
; WRONG-NEXT: %10 = OpTypeInt 64 0
; WRONG-NEXT: %11 = OpTypePointer CrossWorkgroup %8
; WRONG-NEXT: %12 = OpConstantNull %6
; WRONG-NEXT: %13 = OpConstant %10 4
; WRONG-NEXT: %14 = OpConstantNull %8
; WRONG-NEXT: %15 = OpVariable %11 CrossWorkgroup %14
; WRONG-NEXT: %16 = OpSpecConstantOp %5 InBoundsPtrAccessChain %15 %12 %13
; WRONG-NEXT: %17 = OpVariable %9 CrossWorkgroup %16
; WRONG-NEXT: %18 = OpFunction %2 None %3
; WRONG-NEXT: %19 = OpLabel
; WRONG-NEXT: OpReturn
; WRONG-NEXT: OpFunctionEnd
; difftest: {"format": 1, "target": "spirv", "verdict": "miscompile", "blame": "llvm", "signature": "an address in an initialiser takes a byte offset for an index", "llvm": "22.1.0", "status": "open", "note": "A constant GEP in an initialiser becomes an access chain on the variable's own type, with the byte offset as the index.", "triage": {"harm": "value", "confirmed": "SPIR-V specification, OpInBoundsPtrAccessChain: the indices 0 and 4 select element 4, not byte 4", "from_c": "From OpenCL C, by the address of an element as an initialiser", "found": "campaign", "tracker": "none found"}}

target triple = "spirv64-unknown-unknown"

@numbers = addrspace(1) global [4 x i32] zeroinitializer
@second = addrspace(1) global ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @numbers, i64 4)

define spir_kernel void @k() {
  ret void
}
