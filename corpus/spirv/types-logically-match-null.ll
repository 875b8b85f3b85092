; RUN: llc -O0 -mtriple=spirv64-unknown-unknown %s -o -
; difftest: {"format": 1, "target": "spirv", "verdict": "crash", "blame": "llvm", "signature": "SIGSEGV in typesLogicallyMatch", "llvm": "22.1.0", "status": "open", "note": "After instruction selection, the comparison of a pointer's type with its use's crashes when the deduction has left the two inconsistent."}

target triple = "spirv64-unknown-unknown"

define ptr @f(ptr byref([3 x float]) %a) {
entry:
  %v1 = load ptr, ptr %a
  br label %bb1

bb1:
  %v2 = phi ptr [ %a, %entry ]
  %v3 = load ptr, ptr %v2
  ret ptr %v3
}
