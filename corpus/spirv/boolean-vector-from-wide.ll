; RUN: llc -O0 -mtriple=spirv64-unknown-unknown -filetype=obj %s -o -
; difftest: {"format": 1, "target": "spirv", "verdict": "crash", "blame": "llvm", "signature": "fatal error: VReg's low-level type and register class have different sizes", "llvm": "22.1.0", "status": "open", "note": "A truncation of a vector to i1 is masked in a register whose class does not fit its type."}

target triple = "spirv64-unknown-unknown"

define spir_func <4 x i1> @f(<4 x i64> %a) {
  %r = trunc <4 x i64> %a to <4 x i1>
  ret <4 x i1> %r
}
