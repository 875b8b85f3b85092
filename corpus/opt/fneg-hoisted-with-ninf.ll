; RUN: opt '-passes=instcombine<no-verify-fixpoint>' -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define double @f(double %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: %0 = fneg ninf double %a
; WRONG-NEXT: %v2 = fdiv ninf double %0, %a
; WRONG-NEXT: ret double %v2
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "instcombine<no-verify-fixpoint>"}, "verdict": "miscompile", "blame": "llvm", "signature": "instcombine: unjustified ninf, in code with float arithmetic, fneg", "llvm": "22.1.0", "status": "open", "note": "A negation that is folded into a product or quotient gives it its flags: ninf, although an operand may be infinite."}

define double @f(double %a) {
entry:
  %v1 = fdiv double %a, %a
  %v2 = fneg ninf double %v1
  ret double %v2
}
