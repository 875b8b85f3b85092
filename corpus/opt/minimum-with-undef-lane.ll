; RUN: opt '-passes=instcombine<no-verify-fixpoint>' -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: declare <2 x i3> @llvm.smin.v2i3(<2 x i3>, <2 x i3>) #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: define <2 x i3> @f(<2 x i1> %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: ret <2 x i3> <i3 undef, i3 -4>
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "instcombine<no-verify-fixpoint>"}, "verdict": "miscompile", "blame": "llvm", "signature": "instcombine: new undef, rewriting min/max, undef", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/issues/115651", "note": "A minimum that is known to be its constant operand becomes that constant, undef lanes included.", "triage": {"harm": "poison", "confirmed": "LangRef, Undefined Values: the minimum of -3 and undef is -3 or -4, where undef is any value", "from_c": "Not reached: it takes an undef operand, and to compute with an uninitialised value is undefined in C", "found": "campaign"}}

declare <2 x i3> @llvm.smin.v2i3(<2 x i3>, <2 x i3>)

define <2 x i3> @f(<2 x i1> %a) {
entry:
  %v1 = zext <2 x i1> %a to <2 x i3>
  %v2 = add <2 x i3> %v1, splat (i3 -4)
  %v3 = call <2 x i3> @llvm.smin.v2i3(<2 x i3> %v2, <2 x i3> <i3 undef, i3 -4>)
  ret <2 x i3> %v3
}
