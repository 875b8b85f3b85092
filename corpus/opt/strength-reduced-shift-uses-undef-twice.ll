; RUN: opt -passes=slsr -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define i8 @f(i8 %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: %v1 = add i8 %a, 1
; WRONG-NEXT: %v3 = add i8 %v1, %a
; WRONG-NEXT: ret i8 %v3
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "slsr", "effort": "quick"}, "verdict": "miscompile", "blame": "llvm", "signature": "slsr: wrong for an undef argument, rewriting shift", "llvm": "22.1.0", "status": "open", "note": "An expression is rewritten from an earlier one, so an operand that may be undef is used twice where it was used once."}

define i8 @f(i8 %a) {
entry:
  %v1 = add i8 %a, 1
  %v2 = shl i8 %a, 1
  %v3 = add i8 %v2, 1
  ret i8 %v3
}
