; RUN: opt -passes=slsr -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define i8 @f(i8 %a, i8 %b) {
; WRONG-NEXT: entry:
; WRONG-NEXT: %v1 = add i8 %a, 63
; WRONG-NEXT: %v3 = mul i8 %b, %v1
; WRONG-NEXT: %v4 = add i8 %v3, %b
; WRONG-NEXT: ret i8 %v4
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "slsr"}, "verdict": "miscompile", "blame": "llvm", "signature": "slsr: wrong for an undef argument, rewriting arithmetic", "llvm": "22.1.0", "status": "open", "note": "An expression is rewritten from an earlier one, so an operand that may be undef is used twice where it was used once.", "triage": {"harm": "poison", "confirmed": "LangRef, Undefined Values: each use of undef may differ, so 0 times it is 0 and the sum of two uses is not", "from_c": "Not reached: the pass is not part of -O2", "found": "campaign", "tracker": "none found"}}

define i8 @f(i8 %a, i8 %b) {
entry:
  %v1 = add i8 %a, 63
  %v2 = add i8 %a, 64
  %v3 = mul i8 %b, %v1
  %v4 = mul i8 %b, %v2
  ret i8 %v4
}
