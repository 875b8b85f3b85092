; RUN: llc -O0 -mtriple=spirv64-unknown-unknown -filetype=obj %s -o -
; difftest: {"format": 1, "target": "spirv", "settings": {"effort": "quick"}, "verdict": "crash", "blame": "llvm", "signature": "fatal error: unable to translate instruction call llvm.spv.const.composite", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/pull/204377", "note": "An aggregate that is poison is not lowered when it is a member of a constant."}

define void @f(ptr %a) {
entry:
  store { { i8, i8 }, i8 } { { i8, i8 } poison, i8 0 }, ptr %a
  ret void
}
