; RUN: opt '-passes=instcombine<no-verify-fixpoint>' -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define float @f(float noundef %a, float noundef %b) {
; WRONG-NEXT: entry:
; WRONG-NEXT: %v3 = fmul ninf float %a, %b
; WRONG-NEXT: ret float %v3
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "instcombine<no-verify-fixpoint>"}, "verdict": "miscompile", "blame": "llvm", "signature": "instcombine: unjustified ninf, rewriting fneg", "llvm": "22.1.0", "status": "open", "note": "A negation that is folded into a product or quotient gives it its flags: ninf, although an operand may be infinite."}

define float @f(float noundef %a, float noundef %b) {
entry:
  %v1 = fneg float %b
  %v2 = fmul float %a, %v1
  %v3 = fneg ninf float %v2
  ret float %v3
}
