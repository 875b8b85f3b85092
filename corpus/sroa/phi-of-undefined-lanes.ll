; RUN: opt -passes=sroa -S %s
; difftest: {"format": 1, "target": "sroa", "settings": {"mode": "modify-cfg"}, "verdict": "mismatch", "blame": "unknown", "signature": "LLVM has bitcast where the model has phi", "llvm": "22.1.0", "status": "fixed", "note": "The model did not take a constant whose lanes are all undef or poison for undef."}

define void @f() {
entry:
  %v1 = alloca i32
  br i1 false, label %bb1, label %bb2

bb1:
  store <2 x i16> <i16 poison, i16 undef>, ptr %v1
  br label %bb2

bb2:
  %v2 = load <4 x i8>, ptr %v1
  ret void
}
