; RUN: opt '-passes=instcombine<no-verify-fixpoint>' -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define float @f(float %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: %v2.inv = fcmp ogt float %a, 0.000000e+00
; WRONG-NEXT: %v3 = select i1 %v2.inv, float %a, float 0.000000e+00
; WRONG-NEXT: %.inv = fcmp ole float %v3, 1.000000e+00
; WRONG-NEXT: %v41 = select i1 %.inv, float %v3, float 1.000000e+00
; WRONG-NEXT: ret float %v41
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "instcombine<no-verify-fixpoint>", "effort": "quick"}, "verdict": "miscompile", "blame": "llvm", "signature": "instcombine: a wrong value, rewriting fcmp", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/issues/143120", "note": "Two selects are reordered into a clamp on the strength of the outer one's nnan, which says nothing of a NaN that it passes over.", "triage": {"harm": "value", "confirmed": "native: for a NaN it returns 0 after the pass, and 1 before", "from_c": "Not reached: with -ffinite-math-only the comparisons have nnan too, which makes a NaN poison", "found": "campaign"}}

define float @f(float %a) {
entry:
  %v1 = fcmp ole float %a, 1.000000e+00
  %v2 = fcmp ule float %a, 0.000000e+00
  %v3 = select i1 %v2, float 0.000000e+00, float %a
  %v4 = select nnan i1 %v1, float %v3, float 1.000000e+00
  ret float %v4
}
