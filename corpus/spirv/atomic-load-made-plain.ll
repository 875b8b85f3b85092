; RUN: llc -O0 -mtriple=spirv64-unknown-unknown -filetype=obj %s -o - -filetype=asm | grep -o '^[^;]*Op[^;]*' | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: %2 = OpTypeInt 32 0
; WRONG-NEXT: %3 = OpTypePointer CrossWorkgroup %2
; WRONG-NEXT: %4 = OpTypeFunction %2 %3
; WRONG-NEXT: %6 = OpFunction %2 None %4
; WRONG-NEXT: %5 = OpFunctionParameter %3
; WRONG-NEXT: %8 = OpLabel
; WRONG-NEXT: %7 = OpLoad %2 %5 Aligned 4
; WRONG-NEXT: OpReturnValue %7
; WRONG-NEXT: OpFunctionEnd
; difftest: {"format": 1, "target": "spirv", "verdict": "miscompile", "blame": "llvm", "signature": "no atomic load is left", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/pull/185696", "note": "An atomic load or store is selected like a plain one: the load becomes OpLoad.", "triage": {"harm": "poison", "confirmed": "LangRef, Atomic Memory Ordering Constraints: the output has a plain OpLoad or OpStore, which may race and orders nothing", "from_c": "From OpenCL C, by __atomic_load_n and __atomic_store_n", "found": "aided"}}

target triple = "spirv64-unknown-unknown"

define spir_func i32 @f(ptr addrspace(1) %p) {
  %r = load atomic i32, ptr addrspace(1) %p acquire, align 4
  ret i32 %r
}
