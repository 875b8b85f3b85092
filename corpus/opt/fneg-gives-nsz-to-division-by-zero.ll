; RUN: opt '-passes=instcombine<no-verify-fixpoint>' -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define float @f(float %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: %v2 = fdiv nsz float %a, -0.000000e+00
; WRONG-NEXT: ret float %v2
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "instcombine<no-verify-fixpoint>", "effort": "quick"}, "verdict": "miscompile", "blame": "llvm", "signature": "instcombine: unjustified nsz, rewriting fneg", "llvm": "22.1.0", "status": "open", "note": "A negation that is folded into a product or quotient gives it its flags: nsz, here with a constant divisor.", "triage": {"harm": "value", "found": "campaign"}}

define float @f(float %a) {
entry:
  %v1 = fdiv float %a, 0.000000e+00
  %v2 = fneg nsz float %v1
  ret float %v2
}
