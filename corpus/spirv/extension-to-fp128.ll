; RUN: llc -O0 -mtriple=spirv64-unknown-unknown %s -o -
; difftest: {"format": 1, "target": "spirv", "verdict": "crash", "blame": "llvm", "signature": "fatal error: unable to legalize instruction G_FPEXT", "llvm": "22.1.0", "status": "open", "note": "fp128 is not refused with an error, and an extension to it cannot be legalised."}

define fp128 @f() {
entry:
  %v1 = fpext float 0.000000e+00 to fp128
  ret fp128 %v1
}
