; RUN: sh -c 'llvm-as "$@" -o - | llvm-dis' - %s
; difftest: {"format": 1, "target": "bitcode", "verdict": "mismatch", "blame": "llvm", "signature": "read differently: metadata as a variadic argument", "llvm": "22.1.0", "status": "open", "note": "The writer's fault with a variadic metadata argument, where the value of that id makes a valid call: the argument silently becomes ptr @g."}

@g = external global i8

declare void @llvm.fake.use(...)

define void @f() {
  call void (...) @llvm.fake.use(metadata !{})
  ret void
}
