; RUN: llc -O0 -mtriple=spirv64-unknown-unknown -filetype=obj %s -o -
; difftest: {"format": 1, "target": "spirv", "verdict": "crash", "blame": "llvm", "signature": "fatal error: unable to translate instruction call llvm.spv.insertv", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/pull/204239", "note": "An extractvalue that yields an aggregate keeps that type, where other aggregates become i32: an array is then passed to the intrinsic that an insertvalue becomes, which cannot be translated."}

define void @f() {
entry:
  %v1 = extractvalue { [2 x i32] } zeroinitializer, 0
  %v2 = insertvalue { [2 x i32] } zeroinitializer, [2 x i32] %v1, 0
  ret void
}
