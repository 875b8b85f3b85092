; RUN: llc -O0 -mtriple=spirv64-unknown-unknown -filetype=obj %s -o -
; difftest: {"format": 1, "target": "spirv", "settings": {"effort": "quick"}, "verdict": "crash", "blame": "llvm", "signature": "fatal error: cannot select G_SSUBO", "llvm": "22.1.0", "status": "open", "note": "Signed arithmetic that reports overflow has no translation: llvm.ssub.with.overflow."}

declare { i8, i1 } @llvm.ssub.with.overflow.i8(i8, i8)

define i1 @f() {
entry:
  %v1 = call { i8, i1 } @llvm.ssub.with.overflow.i8(i8 0, i8 0)
  %v2 = extractvalue { i8, i1 } %v1, 1
  ret i1 %v2
}
