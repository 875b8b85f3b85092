; RUN: opt -passes=sroa -S %s
; difftest: {"format": 1, "target": "sroa", "settings": {"mode": "modify-cfg"}, "verdict": "miscompile", "blame": "llvm", "signature": "undefined behaviour: out-of-bounds load", "llvm": "22.1.0", "status": "fixed", "note": "The referee passed null, poison or too little memory for a byref argument."}

define void @f(ptr byref(ptr) %a) {
entry:
  %v1 = alloca i16
  %v2 = icmp ne i8 1, 0
  %v3 = select i1 %v2, ptr %v1, ptr %a
  %v4 = load i16, ptr %v3, align 1
  ret void
}
