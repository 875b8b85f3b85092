; RUN: opt -passes=instcombine -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define float @f(float %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: %0 = fdiv ninf float %a, %a
; WRONG-NEXT: %v3 = fsub ninf float 0.000000e+00, %0
; WRONG-NEXT: ret float %v3
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "instcombine"}, "verdict": "miscompile", "blame": "llvm", "signature": "instcombine: unjustified ninf, rewriting float arithmetic, fneg", "llvm": "22.1.0", "status": "open", "note": "A negation is taken out of a division under an addition, and the new division gets the addition's ninf.", "triage": {"harm": "value", "confirmed": "native: the C program prints 1 at -O2, and 3 at -O0", "from_c": "clang -O2, by a precise division that is inlined beside an addition under float_control(precise, off)", "found": "campaign", "tracker": "none found"}}

define float @f(float %a) {
entry:
  %v1 = fneg float %a
  %v2 = fdiv float %v1, %a
  %v3 = fadd ninf float %v2, 0.000000e+00
  ret float %v3
}
