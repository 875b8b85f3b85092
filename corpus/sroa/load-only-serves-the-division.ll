; RUN: opt -passes=sroa -S %s
; difftest: {"format": 1, "target": "sroa", "settings": {"mode": "modify-cfg"}, "verdict": "mismatch", "blame": "unknown", "signature": "LLVM has icmp where the model has ptrtoint", "llvm": "22.1.0", "status": "fixed", "note": "The model let a later division prove a fact about a load that only feeds that division."}

define void @f(i8 %a) {
entry:
  %v1 = alloca i16
  store i8 %a, ptr %v1
  %v2 = load ptr, ptr %v1, !nonnull !0, !noundef !0
  %v3 = ptrtoint ptr %v2 to i8
  %v4 = udiv i8 %v3, %a
  ret void
}

!0 = !{}
