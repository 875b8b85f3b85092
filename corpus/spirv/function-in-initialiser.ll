; RUN: llc -O0 -mtriple=spirv32-unknown-unknown %s -o -
; difftest: {"format": 1, "target": "spirv", "verdict": "crash", "blame": "llvm", "signature": "unreachable in GlobalValue::handleOperandChangeImpl: Unsupported class for handleOperandChange()!", "llvm": "22.1.0", "status": "open", "note": "Signatures with aggregates are rewritten to use i32, but a global that the function initialises cannot be updated in that way."}

target triple = "spirv32-unknown-unknown"

@g = addrspace(1) global ptr @f

declare void @f({ i8 })
