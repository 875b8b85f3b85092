; RUN: opt '-passes=instcombine<no-verify-fixpoint>' -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define float @f(float %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: ret float poison
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "instcombine<no-verify-fixpoint>"}, "verdict": "miscompile", "blame": "llvm", "signature": "instcombine: new poison, rewriting float arithmetic, fneg", "llvm": "22.1.0", "status": "open", "note": "A negation is folded into a product or quotient, which gets its ninf although an operand may be infinite."}

define float @f(float %a) {
entry:
  %v1 = fdiv float %a, 0xFFF0000000000000
  %v2 = fneg ninf float %v1
  ret float %v2
}
