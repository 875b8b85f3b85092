; RUN: opt -passes=sroa -S %s
; difftest: {"format": 1, "target": "sroa", "settings": {"mode": "modify-cfg"}, "verdict": "mismatch", "blame": "unknown", "signature": "LLVM has ret where the model has icmp", "llvm": "22.1.0", "status": "fixed", "note": "The model knew no bits of a signed maximum or minimum."}

declare i8 @llvm.ctlz.i8(i8, i1)

declare i8 @llvm.smax.i8(i8, i8)

define void @f() {
entry:
  %v1 = alloca i16
  %v2 = call i8 @llvm.smax.i8(i8 0, i8 0)
  %v3 = call i8 @llvm.ctlz.i8(i8 %v2, i1 false)
  store i8 %v3, ptr %v1
  %v4 = load ptr, ptr %v1, !nonnull !0, !noundef !0
  ret void
}

!0 = !{}
