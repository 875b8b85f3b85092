; RUN: llc -O0 -mtriple=spirv64-unknown-unknown %s -o -
; difftest: {"format": 1, "target": "spirv", "verdict": "crash", "blame": "llvm", "signature": "assertion in MachineIRBuilder::buildInstr: input operands do not cover output register", "llvm": "22.1.0", "status": "open", "note": "Legalising a vector of five lanes builds it from parts that do not cover it."}

define void @f() {
entry:
  %v1 = insertelement <5 x i2> zeroinitializer, i2 0, i32 0
  ret void
}
