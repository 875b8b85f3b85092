; RUN: llc -O0 -mtriple=spirv64-unknown-unknown -filetype=obj %s -o -
; difftest: {"format": 1, "target": "spirv", "settings": {"effort": "quick"}, "verdict": "crash", "blame": "llvm", "signature": "assertion in MachineIRBuilder::buildInstr: Type mismatch", "llvm": "22.1.0", "status": "open", "note": "An integer of odd width is given a wider type: a constant that it is compared with keeps the narrow one."}

define void @f(i2 %a) {
entry:
  %v1 = icmp eq i2 %a, 0
  ret void
}
