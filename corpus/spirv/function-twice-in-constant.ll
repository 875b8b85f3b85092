; RUN: llc -O0 -mtriple=spirv64-unknown-unknown %s -o -
; difftest: {"format": 1, "target": "spirv", "verdict": "crash", "blame": "llvm", "signature": "assertion in Constant::handleOperandChange from SPIRVPrepareFunctions::removeAggregateTypesFromSignature: I didn't contain From!", "llvm": "22.1.0", "status": "open", "note": "Signatures with aggregates are rewritten to use i32, but a constant that mentions the function twice is then updated twice."}

target triple = "spirv64-unknown-unknown"

define void @f({ i8 } %a, ptr %b) {
entry:
  store [2 x ptr] [ptr @f, ptr @f], ptr %b
  ret void
}
