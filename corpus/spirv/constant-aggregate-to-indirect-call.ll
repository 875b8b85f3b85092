; RUN: llc -O0 -mtriple=spirv64-unknown-unknown --spirv-ext=+SPV_INTEL_function_pointers %s -o -
; difftest: {"format": 1, "target": "spirv", "llvm_options": ["--spirv-ext=+SPV_INTEL_function_pointers"], "verdict": "mismatch", "blame": "model", "signature": "pointee of load", "llvm": "22.1.0", "status": "fixed", "note": "The model typed an indirect callee by the i32 that stands in for a constant aggregate, not by the call's signature."}

define void @f(ptr %a) {
entry:
  %v1 = load ptr, ptr %a
  %v2 = call ptr %v1(i8 0, [1 x i8] zeroinitializer, i8 0)
  ret void
}
