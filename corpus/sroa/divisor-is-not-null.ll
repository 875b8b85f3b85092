; RUN: opt -passes=sroa -S %s
; difftest: {"format": 1, "target": "sroa", "settings": {"mode": "modify-cfg"}, "verdict": "mismatch", "blame": "unknown", "signature": "LLVM has udiv where the model has icmp", "llvm": "22.1.0", "status": "fixed", "note": "The model missed that a division just after a load shows its divisor not to be zero."}

define void @f(i8 %a) {
entry:
  %v1 = alloca i16
  store i8 %a, ptr %v1
  %v2 = load ptr, ptr %v1, !nonnull !0, !noundef !0
  %v3 = udiv i8 0, %a
  ret void
}

!0 = !{}
