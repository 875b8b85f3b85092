; RUN: opt -passes=vector-combine -S %s
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "vector-combine"}, "verdict": "crash", "blame": "llvm", "signature": "assertion in simplifyLogicOfAddSub: Mismatched binop types", "llvm": "22.1.0", "status": "open", "note": "Constant folding of a vector bitcast takes one lane width for a multiple of the other: the constant that comes out has another type."}

define void @f(<8 x i6> %a) {
entry:
  %v1 = bitcast <8 x i6> %a to <3 x i16>
  %v2 = and <3 x i16> %v1, splat (i16 1)
  ret void
}
