; RUN: llc -O0 -mtriple=spirv64-unknown-unknown -filetype=obj %s -o - | spirv-val -
; difftest: {"format": 1, "target": "spirv", "settings": {"effort": "quick"}, "verdict": "invalid-output", "blame": "llvm", "signature": "ill-typed OpExtInst: modf", "llvm": "22.1.0", "status": "open", "note": "A freeze of a pointer is dropped together with the cast that a builtin's name asks for."}

declare float @_Z16__spirv_ocl_modffPU3AS1f(float, ptr addrspace(1))

define void @f() {
entry:
  %v1 = call ptr addrspace(1) @f1()
  %v2 = freeze ptr addrspace(1) %v1
  %v3 = call float @_Z16__spirv_ocl_modffPU3AS1f(float 0.000000e+00, ptr addrspace(1) %v2)
  ret void
}

define ptr addrspace(1) @f1() {
entry:
  ret ptr addrspace(1) null
}
