; RUN: opt -passes=sroa -S %s
; difftest: {"format": 1, "target": "sroa", "settings": {"mode": "modify-cfg"}, "verdict": "mismatch", "blame": "unknown", "signature": "LLVM has ret where the model has icmp", "llvm": "22.1.0", "status": "fixed", "note": "The model did not know that a loop's counter keeps the low zero bits of its start and step, and so kept an assume."}

define void @f() {
entry:
  %v1 = alloca i16
  br label %bb1

bb1:
  %v2 = phi i8 [ 0, %entry ], [ %v3, %bb1 ]
  %v3 = add i8 %v2, 0
  br i1 false, label %bb1, label %bb2

bb2:
  %v4 = add i8 %v2, 1
  store i8 %v4, ptr %v1
  %v5 = load ptr, ptr %v1, !nonnull !0, !noundef !0
  ret void
}

!0 = !{}
