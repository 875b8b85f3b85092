; RUN: opt -passes=vector-combine -S %s
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "vector-combine"}, "verdict": "crash", "blame": "llvm", "signature": "assertion in ScalarizationResult::~ScalarizationResult: freeze() not called with ToFreeze being set", "llvm": "22.1.0", "status": "open", "note": "Scalarising a vector access is given up after its index was marked for freezing, and the mark is left."}

define void @f(i8 %a, ptr %b) {
entry:
  %v1 = and i8 %a, 0
  %v2 = load <2 x i8>, ptr %b
  %v3 = insertelement <2 x i8> %v2, i8 0, i8 %v1
  store i8 0, ptr %b
  store <2 x i8> %v3, ptr %b
  ret void
}
