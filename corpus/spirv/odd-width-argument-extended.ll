; RUN: llc -O0 -mtriple=spirv64-unknown-unknown -filetype=obj %s -o -
; difftest: {"format": 1, "target": "spirv", "settings": {"effort": "quick"}, "verdict": "crash", "blame": "llvm", "signature": "assertion in MachineIRBuilder::validateTruncExt: invalid narrowing extend", "llvm": "22.1.0", "status": "open", "note": "An integer of odd width is given a wider type: its extension to that type is then none."}

define void @f(i2 %a) {
entry:
  %v1 = zext i2 %a to i8
  ret void
}
