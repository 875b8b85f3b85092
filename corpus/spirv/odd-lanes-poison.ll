; RUN: llc -O0 -mtriple=spirv64-unknown-unknown -filetype=obj %s -o -
; difftest: {"format": 1, "target": "spirv", "verdict": "crash", "blame": "llvm", "signature": "fatal error: unable to legalize a vector of integers of odd width", "llvm": "22.1.0", "status": "open", "note": "Integers of odd widths are widened only where they are scalars: a poison vector of them cannot be legalised."}

target triple = "spirv64-unknown-unknown"

define i2 @f() {
  %v = extractelement <2 x i2> poison, i32 0
  ret i2 %v
}
