; RUN: llc -O0 -mtriple=spirv64-unknown-unknown %s -o -
; difftest: {"format": 1, "target": "spirv", "verdict": "crash", "blame": "llvm", "signature": "assertion in MachineOperand::getImm: Wrong MachineOperand accessor", "llvm": "22.1.0", "status": "open", "note": "cmpxchg gives its address the pointee { T, i1 }; on the result of a call, a later pass then misreads an operand."}

target triple = "spirv64-unknown-unknown"

declare ptr @f1(ptr, i16)

define void @f(ptr %a) {
entry:
  %v1 = load i16, ptr %a
  %v2 = call ptr @f1(ptr %a, i16 %v1)
  %v3 = cmpxchg ptr %v2, i64 0, i64 0 monotonic monotonic
  ret void
}
