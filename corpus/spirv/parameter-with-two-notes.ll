; RUN: llc -O2 -mtriple=spirv64-unknown-unknown %s -o -
; difftest: {"format": 1, "target": "spirv", "settings": {"opt-level": "2"}, "verdict": "mismatch", "blame": "model", "signature": "declared pointee of parameter", "llvm": "22.1.0", "status": "fixed", "note": "The model declared a parameter by its first note. A deleted bitcast adds another, and LLVM goes by the newest."}

target triple = "spirv64-unknown-unknown"

define void @f(ptr %a, ptr %b) {
entry:
  %same = getelementptr i8, ptr %b, i32 0
  store ptr %a, ptr %b
  br label %next

next:
  %v = load ptr, ptr %same
  ret void
}

define void @g(ptr %a, ptr %b) {
  store i16 0, ptr %a
  call void @f(ptr %a, ptr %b)
  ret void
}
