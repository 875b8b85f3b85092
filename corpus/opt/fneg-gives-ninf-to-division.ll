; RUN: opt '-passes=instcombine<no-verify-fixpoint>' -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define float @f(float %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: ret float poison
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "instcombine<no-verify-fixpoint>"}, "verdict": "miscompile", "blame": "llvm", "signature": "instcombine: new poison, rewriting float arithmetic, fneg", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/pull/191653", "note": "A negation that is folded into a product or quotient gives it its flags: ninf, although an operand may be infinite.", "triage": {"harm": "poison", "confirmed": "LangRef, Fast-Math Flags: ninf makes an infinite operand poison, and the negation had none", "from_c": "Only under fast-math options, with which an infinity is undefined in C anyway", "found": "campaign"}}

define float @f(float %a) {
entry:
  %v1 = fdiv float %a, 0xFFF0000000000000
  %v2 = fneg ninf float %v1
  ret float %v2
}
