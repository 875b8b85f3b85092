; RUN: llc -O0 -mtriple=spirv32-unknown-unknown -filetype=obj %s -o - -filetype=asm | grep -o '^[^;]*Op[^;]*' | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: %5 = OpTypeInt 8 0
; WRONG-NEXT: %6 = OpTypePointer Function %5
; WRONG-NEXT: %7 = OpTypeFunction %5 %6
; WRONG-NEXT: %8 = OpTypePointer Function %6
; WRONG-NEXT: %9 = OpTypeBool
; WRONG-NEXT: %10 = OpTypeInt 32 0
; WRONG-NEXT: %11 = OpConstantNull %5
; WRONG-NEXT: %12 = OpConstantTrue %9
; WRONG-NEXT: %13 = OpConstant %5 1
; WRONG-NEXT: %14 = OpConstantNull %6
; WRONG-NEXT: %15 = OpConstant %10 1
; WRONG-NEXT: %17 = OpFunction %5 None %7
; WRONG-NEXT: %16 = OpFunctionParameter %6
; WRONG-NEXT: %2 = OpLabel
; WRONG-NEXT: %18 = OpBitcast %8 %16
; WRONG-NEXT: %19 = OpBitcast %6 %18
; WRONG-NEXT: %20 = OpPtrAccessChain %6 %19 %15
; WRONG-NEXT: OpBranch %3
; WRONG-NEXT: %3 = OpLabel
; WRONG-NEXT: %21 = OpPhi %5 %11 %2 %13 %3
; WRONG-NEXT: %22 = OpPhi %6 %14 %2 %20 %3
; WRONG-NEXT: %23 = OpULessThan %9 %21 %13
; WRONG-NEXT: %24 = OpSelect %6 %12 %22 %16
; WRONG-NEXT: OpBranchConditional %23 %3 %4
; WRONG-NEXT: %4 = OpLabel
; WRONG-NEXT: %25 = OpLoad %5 %24 Aligned 2
; WRONG-NEXT: OpReturnValue %25
; WRONG-NEXT: OpFunctionEnd
; difftest: {"format": 1, "target": "spirv", "verdict": "miscompile", "blame": "llvm", "signature": "an index is scaled by the size of another type", "llvm": "22.1.0", "status": "open", "note": "A use overwrites a pointee that the value's definition fixes, and no cast is made: a GEP over pointers takes the type of a phi, and its index counts in those.", "triage": {"harm": "value", "confirmed": "SPIR-V specification, OpPtrAccessChain: element 1 of a pointer to i8 is byte 1, where the input reads byte 4", "found": "campaign", "tracker": "none found"}}

target datalayout = "e-p:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spirv32-unknown-unknown"

define i8 @f(ptr %a) {
entry:
  %v1 = getelementptr i8, ptr %a, i32 1
  %v2 = getelementptr ptr, ptr %a, i32 1
  br label %bb1

bb1:
  %v3 = phi i8 [ 0, %entry ], [ 1, %bb1 ]
  %v4 = phi ptr [ null, %entry ], [ %v2, %bb1 ]
  %v5 = icmp ult i8 %v3, 1
  %v6 = select i1 true, ptr %v4, ptr %a
  br i1 %v5, label %bb1, label %bb2

bb2:
  %v7 = load i8, ptr %v6, align 2
  ret i8 %v7
}
