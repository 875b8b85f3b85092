; RUN: opt '-passes=instcombine<no-verify-fixpoint>' -S %s
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "instcombine<no-verify-fixpoint>"}, "verdict": "crash", "blame": "llvm", "signature": "assertion in Value::doRAUW from InstCombinerImpl::prepareWorklist: replaceAllUses of value with new value of different type!", "llvm": "22.1.0", "status": "open", "note": "Constant folding of a vector bitcast takes one lane width for a multiple of the other: the constant that comes out has another type."}

define <3 x i8> @f() {
entry:
  %v1 = bitcast <2 x i12> splat (i12 1) to <3 x i8>
  ret <3 x i8> %v1
}
