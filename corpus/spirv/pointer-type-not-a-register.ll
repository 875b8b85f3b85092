; RUN: llc -O0 -mtriple=spirv64-unknown-unknown %s -o -
; difftest: {"format": 1, "target": "spirv", "verdict": "crash", "blame": "llvm", "signature": "assertion in MachineOperand::getReg: This is not a register operand!", "llvm": "22.1.0", "status": "open", "note": "After instruction selection, the validation of pointer types reads an operand of the wrong kind."}

target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spirv64-unknown-unknown"

define spir_kernel void @main(ptr addrspace(1) %a0, ptr addrspace(1) %a1, ptr addrspace(1) %a2, ptr addrspace(1) %a3, i32 %n) {
entry:
  ret void
}

define spir_func void @f1(ptr byval({ ptr addrspace(1), double }) %a0, i32 %n) {
entry:
  br label %loop2

loop2:
  %p4 = phi ptr [ %p4, %loop2 ], [ %a0, %entry ]
  %p5 = load ptr addrspace(1), ptr %a0, align 8
  br i1 false, label %loop2, label %exit3

exit3:
  ret void
}

define spir_func void @f0({ ptr addrspace(1), double } %a0, ptr byref({ ptr addrspace(1), double }) %a1, ptr byval({ ptr addrspace(1), double }) %a2, i32 %n) {
entry:
  ret void
}

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
