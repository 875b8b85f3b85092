; RUN: llc -O0 -mtriple=spirv32-unknown-unknown -filetype=obj %s -o - -filetype=asm | grep -o '^[^;]*Op[^;]*' | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: %2 = OpTypeInt 32 0
; WRONG-NEXT: %3 = OpTypePointer CrossWorkgroup %2
; WRONG-NEXT: %4 = OpTypeVoid
; WRONG-NEXT: %5 = OpTypeFunction %4 %3
; WRONG-NEXT: %6 = OpTypeInt 8 0
; WRONG-NEXT: %7 = OpTypePointer Function %6
; WRONG-NEXT: %8 = OpTypeInt 64 0
; WRONG-NEXT: %9 = OpTypePointer CrossWorkgroup %8
; WRONG-NEXT: %10 = OpTypePointer Workgroup %8
; WRONG-NEXT: %11 = OpTypeEvent
; WRONG-NEXT: %12 = OpConstantNull %2
; WRONG-NEXT: %13 = OpConstantNull %7
; WRONG-NEXT: %14 = OpConstant %2 1
; WRONG-NEXT: %15 = OpConstant %2 2
; WRONG-NEXT: %16 = OpVariable %10 Workgroup
; WRONG-NEXT: %18 = OpFunction %4 None %5
; WRONG-NEXT: %17 = OpFunctionParameter %3
; WRONG-NEXT: %22 = OpLabel
; WRONG-NEXT: %19 = OpBitcast %9 %17
; WRONG-NEXT: %20 = OpGroupAsyncCopy %11 %15 %19 %16 %15 %14 %13
; WRONG-NEXT: %21 = OpAtomicLoad %8 %16 %14 %12
; WRONG-NEXT: OpReturn
; WRONG-NEXT: OpFunctionEnd
; difftest: {"format": 1, "target": "spirv", "verdict": "miscompile", "blame": "llvm", "signature": "an asynchronous copy counts elements of another type", "llvm": "22.1.0", "status": "open", "note": "A global passed to a builtin is not cast to the pointee that the builtin's name asks for: an asynchronous copy then counts in the global's type.", "triage": {"harm": "value", "confirmed": "SPIR-V specification, OpGroupAsyncCopy: it counts in the pointee of its operands, here 64 bits for 32", "from_c": "From OpenCL C, by a copy from a local array that is cast to another type", "found": "campaign", "tracker": "none found"}}

target triple = "spirv32-unknown-unknown"

@g = internal addrspace(3) global [2 x i32] poison

declare spir_func ptr @_Z21async_work_group_copyPU3AS1iPU3AS3Kij9ocl_event(ptr addrspace(1), ptr addrspace(3), i32, ptr)
declare spir_func i64 @_Z18__spirv_AtomicLoadPU3AS3vii(ptr addrspace(3), i32, i32)

define spir_func void @f(ptr addrspace(1) %a) {
  %event = call spir_func ptr @_Z21async_work_group_copyPU3AS1iPU3AS3Kij9ocl_event(ptr addrspace(1) %a, ptr addrspace(3) @g, i32 2, ptr null)
  %v = call spir_func i64 @_Z18__spirv_AtomicLoadPU3AS3vii(ptr addrspace(3) @g, i32 1, i32 0)
  ret void
}
