; RUN: llc -O0 -mtriple=spirv64-unknown-unknown -filetype=obj %s -o - -filetype=asm | grep -o '^[^;]*Op[^;]*' | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: %2 = OpTypeInt 32 0
; WRONG-NEXT: %3 = OpTypePointer CrossWorkgroup %2
; WRONG-NEXT: %4 = OpTypeVoid
; WRONG-NEXT: %5 = OpTypeFunction %4 %3
; WRONG-NEXT: %6 = OpConstant %2 1
; WRONG-NEXT: %8 = OpFunction %4 None %5
; WRONG-NEXT: %7 = OpFunctionParameter %3
; WRONG-NEXT: %9 = OpLabel
; WRONG-NEXT: OpStore %7 %6 Aligned 4
; WRONG-NEXT: OpReturn
; WRONG-NEXT: OpFunctionEnd
; difftest: {"format": 1, "target": "spirv", "verdict": "miscompile", "blame": "llvm", "signature": "no atomic store is left", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/pull/185696", "note": "An atomic load or store is selected like a plain one: the store becomes OpStore.", "triage": {"harm": "poison", "confirmed": "LangRef, Atomic Memory Ordering Constraints: the output has a plain OpLoad or OpStore, which may race and orders nothing", "from_c": "From OpenCL C, by __atomic_load_n and __atomic_store_n", "found": "aided"}}

target triple = "spirv64-unknown-unknown"

define spir_func void @f(ptr addrspace(1) %p) {
  store atomic i32 1, ptr addrspace(1) %p release, align 4
  ret void
}
