; RUN: llc -O0 -mtriple=spirv64-unknown-unknown -filetype=obj %s -o -
; difftest: {"format": 1, "target": "spirv", "verdict": "crash", "blame": "llvm", "signature": "fatal error: unable to legalize a vector of integers of odd width", "llvm": "22.1.0", "status": "open", "note": "Integers of odd widths are widened only where they are scalars: the zero extension of a vector of them cannot be legalised."}

target triple = "spirv64-unknown-unknown"

define <2 x i8> @f() {
  %v = zext <2 x i2> zeroinitializer to <2 x i8>
  ret <2 x i8> %v
}
