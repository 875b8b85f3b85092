; RUN: llc -O0 -mtriple=spirv32-unknown-unknown %s -o -
; difftest: {"format": 1, "target": "spirv", "verdict": "crash", "blame": "llvm", "signature": "assertion in MachineIRBuilder::validateSelectOp: type mismatch", "llvm": "22.1.0", "status": "open", "note": "Aggregate constants become calls that return i32, but a select between them keeps its struct type."}

target triple = "spirv32-unknown-unknown"

define void @f() {
entry:
  %v1 = select i1 false, { i8 } zeroinitializer, { i8 } zeroinitializer
  ret void
}
