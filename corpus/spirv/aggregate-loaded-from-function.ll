; RUN: llc -O0 -mtriple=spirv64-unknown-unknown %s -o -
; difftest: {"format": 1, "target": "spirv", "verdict": "crash", "blame": "llvm", "signature": "fatal error: Unable to convert LLVM type to SPIRVType", "llvm": "22.1.0", "status": "open", "note": "A stored aggregate is typed by the operands of the load that made it, which here include a metadata operand."}

target triple = "spirv64-unknown-unknown"

declare void @external()

define void @f() {
entry:
  %v1 = load [1 x { i8 }], ptr @external
  store [1 x { i8 }] %v1, ptr @external
  ret void
}
