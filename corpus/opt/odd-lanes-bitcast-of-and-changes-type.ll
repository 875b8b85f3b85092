; RUN: opt '-passes=instcombine<no-verify-fixpoint>' -S %s
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "instcombine<no-verify-fixpoint>"}, "verdict": "crash", "blame": "llvm", "signature": "assertion in BinaryOperator::Create from InstCombinerImpl::visitBitCast: Cannot create binary operator with two operands of differing type!", "llvm": "22.1.0", "status": "open", "note": "Constant folding of a vector bitcast takes one lane width for a multiple of the other: the constant that comes out has another type."}

define <3 x i4> @f(<2 x i6> %a) {
entry:
  %v1 = and <2 x i6> %a, splat (i6 1)
  %v2 = bitcast <2 x i6> %v1 to <3 x i4>
  ret <3 x i4> %v2
}
