; RUN: llc -O0 -mtriple=spirv64-unknown-unknown -filetype=obj %s -o -
; difftest: {"format": 1, "target": "spirv", "settings": {"effort": "quick"}, "verdict": "crash", "blame": "llvm", "signature": "fatal error: cannot select G_SADDO", "llvm": "22.1.0", "status": "open", "note": "Signed arithmetic that reports overflow has no translation: llvm.sadd.with.overflow."}

declare { <2 x i8>, <2 x i1> } @llvm.sadd.with.overflow.v2i8(<2 x i8>, <2 x i8>)

define <2 x i8> @f() {
entry:
  %v1 = call { <2 x i8>, <2 x i1> } @llvm.sadd.with.overflow.v2i8(<2 x i8> zeroinitializer, <2 x i8> zeroinitializer)
  %v2 = extractvalue { <2 x i8>, <2 x i1> } %v1, 0
  ret <2 x i8> %v2
}
