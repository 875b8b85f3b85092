; RUN: llc -O0 -mtriple=spirv64-unknown-unknown %s -o -
; difftest: {"format": 1, "target": "spirv", "verdict": "crash", "blame": "llvm", "signature": "SIGSEGV in validatePtrTypes", "llvm": "22.1.0", "status": "open", "note": "A pointer that is stored through itself gets inconsistent nested types, and the later validation of pointer types crashes."}

target triple = "spirv64-unknown-unknown"

define void @f(ptr %a, ptr %b) {
entry:
  %v1 = load ptr, ptr %a
  store ptr %a, ptr %b
  store ptr %b, ptr %b
  ret void
}
