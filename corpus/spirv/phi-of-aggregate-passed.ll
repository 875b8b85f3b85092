; RUN: llc -O0 -mtriple=spirv64-unknown-unknown -filetype=obj %s -o -
; difftest: {"format": 1, "target": "spirv", "settings": {"effort": "quick"}, "verdict": "crash", "blame": "llvm", "signature": "assertion in SPIRVCallLowering::lowerCall: Call arg has multiple VRegs", "llvm": "22.1.0", "status": "open", "note": "Aggregate values become i32 in the deduction, but a phi, select or freeze of one keeps its type: as an argument it has several registers."}

%T = type { i8, i8 }

declare void @f1(%T)

define void @f() {
entry:
  br label %bb1

bb1:
  %v1 = phi %T [ zeroinitializer, %entry ]
  call void @f1(%T %v1)
  ret void
}
