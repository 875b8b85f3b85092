; RUN: opt '-passes=instcombine<no-verify-fixpoint>' -S %s
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "instcombine<no-verify-fixpoint>"}, "verdict": "crash", "blame": "llvm", "signature": "assertion in Value::doRAUW from InstCombiner::replaceInstUsesWith: replaceAllUses of value with new value of different type!", "llvm": "22.1.0", "status": "open", "note": "Constant folding of a vector bitcast takes one lane width for a multiple of the other: the constant that comes out has another type."}

define <3 x i8> @f(<2 x i12> %a) {
entry:
  %v1 = shufflevector <2 x i12> %a, <2 x i12> zeroinitializer, <2 x i32> <i32 poison, i32 2>
  %v2 = bitcast <2 x i12> %v1 to <3 x i8>
  ret <3 x i8> %v2
}
