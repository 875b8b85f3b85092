; RUN: llc -O0 -mtriple=spirv64-unknown-unknown -filetype=obj %s -o -
; difftest: {"format": 1, "target": "spirv", "settings": {"effort": "quick"}, "verdict": "crash", "blame": "llvm", "signature": "fatal error: unable to translate instruction call", "llvm": "22.1.0", "status": "open", "note": "Aggregate values become i32 in the deduction, but a phi, select or freeze of one keeps its type: a call that passes it cannot be translated."}

%T = type { i8, i8 }

define void @f() {
entry:
  br label %bb1

bb1:
  %v1 = phi %T [ zeroinitializer, %entry ]
  call void @f1(%T %v1)
  ret void
}

define void @f1(%T %a) {
entry:
  ret void
}
