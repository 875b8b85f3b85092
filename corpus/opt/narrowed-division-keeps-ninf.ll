; RUN: opt '-passes=instcombine<no-verify-fixpoint>' -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define <4 x float> @f(<4 x float> %a3) {
; WRONG-NEXT: entry:
; WRONG-NEXT: %v6 = fdiv ninf <4 x float> splat (float 1.000000e+00), %a3
; WRONG-NEXT: ret <4 x float> %v6
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "instcombine<no-verify-fixpoint>", "effort": "quick"}, "verdict": "miscompile", "blame": "llvm", "signature": "instcombine: unjustified ninf on fdiv, rewriting float arithmetic, float conversion", "llvm": "22.1.0", "status": "open", "note": "A truncated operation is done in the narrow type and keeps its ninf, though only the narrow result overflows."}

define <4 x float> @f(<4 x float> %a3) {
entry:
  %v4 = fpext <4 x float> %a3 to <4 x double>
  %v5 = fdiv ninf <4 x double> splat (double 1.000000e+00), %v4
  %v6 = fptrunc <4 x double> %v5 to <4 x float>
  ret <4 x float> %v6
}
