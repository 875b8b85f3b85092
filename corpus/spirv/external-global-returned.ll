; RUN: llc -O0 -mtriple=spirv64-unknown-unknown %s -o -
; difftest: {"format": 1, "target": "spirv", "settings": {"needs": "spirv-val"}, "verdict": "invalid-output", "blame": "llvm", "signature": "spirv-val: wrong type in OpReturnValue", "llvm": "22.1.0", "status": "open", "note": "A function that returns an external global gets no return type from it, and the global is not cast."}

target triple = "spirv64-unknown-unknown"

@g = external addrspace(1) global i16

define ptr addrspace(1) @f() {
entry:
  ret ptr addrspace(1) @g
}
