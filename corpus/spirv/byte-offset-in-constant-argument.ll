; RUN: llc -O0 -mtriple=spirv64-unknown-unknown -filetype=obj %s -o - -filetype=asm | grep -o '^[^;]*Op[^;]*' | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: %3 = OpTypeVoid
; WRONG-NEXT: %4 = OpTypeFunction %3
; WRONG-NEXT: %5 = OpTypeInt 32 0
; WRONG-NEXT: %6 = OpTypeInt 8 0
; WRONG-NEXT: %7 = OpTypePointer CrossWorkgroup %6
; WRONG-NEXT: %8 = OpTypeStruct %7
; WRONG-NEXT: %9 = OpTypeFunction %3 %8
; WRONG-NEXT: %10 = OpTypeInt 64 0
; WRONG-NEXT: %11 = OpConstantNull %5
; WRONG-NEXT: %12 = OpConstant %10 8
; WRONG-NEXT: %13 = OpConstantNull %6
; WRONG-NEXT: %14 = OpVariable %7 CrossWorkgroup %13
; WRONG-NEXT: %15 = OpSpecConstantOp %7 InBoundsPtrAccessChain %14 %11 %12
; WRONG-NEXT: %18 = OpSpecConstantOp %7 Bitcast %15
; WRONG-NEXT: %19 = OpConstantComposite %8 %18
; WRONG-NEXT: %16 = OpFunction %3 None %9
; WRONG-NEXT: %17 = OpFunctionParameter %8
; WRONG-NEXT: OpFunctionEnd
; WRONG-NEXT: %20 = OpFunction %3 None %4
; WRONG-NEXT: %2 = OpLabel
; WRONG-NEXT: %21 = OpFunctionCall %3 %16 %19
; WRONG-NEXT: OpReturn
; WRONG-NEXT: OpFunctionEnd
; difftest: {"format": 1, "target": "spirv", "settings": {"effort": "quick"}, "verdict": "miscompile", "blame": "llvm", "signature": "an address in a constant aggregate takes a byte offset for an index", "llvm": "22.1.0", "status": "open", "note": "A constant GEP in an initialiser becomes an access chain on the variable's own type, with the byte offset as the index.", "sightings": ["797665f37e75"], "triage": {"harm": "value", "found": "campaign"}}

%T = type { ptr addrspace(1) }

@g = addrspace(1) global i8 0

declare void @f1(%T)

define void @f() {
entry:
  call void @f1(%T { ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @g, i32 8) })
  ret void
}
