; RUN: llc -O0 -mtriple=spirv64-unknown-unknown -filetype=obj %s -o - | spirv-val -
; difftest: {"format": 1, "target": "spirv", "settings": {"effort": "quick", "needs": "spirv-val"}, "verdict": "invalid-output", "blame": "llvm", "signature": "spirv-val: A module-scope OpVariable with initialization value cannot be marked with the Import Linkage Type", "llvm": "22.1.0", "status": "open", "note": "An available_externally variable is imported, and keeps its initialiser."}

@g = available_externally addrspace(1) global i8 0

define void @f() {
entry:
  ret void
}
