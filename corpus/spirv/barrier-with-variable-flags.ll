; RUN: llc -O0 -mtriple=spirv64-unknown-unknown -filetype=obj %s -o -
; difftest: {"format": 1, "target": "spirv", "settings": {"effort": "quick"}, "verdict": "crash", "blame": "llvm", "signature": "assertion in getIConstVal: MI && MI->getOpcode() == TargetOpcode::G_CONSTANT", "llvm": "22.1.0", "status": "open", "note": "The flags of a barrier are taken to be a constant."}

declare void @_Z18work_group_barrierj(i32)

define void @f(i32 %flags) {
entry:
  call void @_Z18work_group_barrierj(i32 %flags)
  ret void
}
