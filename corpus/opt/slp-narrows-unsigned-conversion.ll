; RUN: opt -passes=slp-vectorizer -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define <2 x half> @f() {
; WRONG-NEXT: entry:
; WRONG-NEXT: ret <2 x half> <half 0xH7BFF, half 0xH0000>
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "slp-vectorizer", "effort": "quick"}, "verdict": "miscompile", "blame": "llvm", "signature": "slp-vectorizer: a wrong value, rewriting float conversion", "llvm": "22.1.0", "status": "open", "note": "The sign-extended operand of uitofp is narrowed, which loses the high bits of a negative number.", "triage": {"harm": "value", "confirmed": "native: the C program prints 4.29497e+09 at -O2, and 1.84467e+19 at -O0", "from_c": "Reached", "found": "campaign", "tracker": "none found"}}

define <2 x half> @f() {
entry:
  %v1 = sext i8 -32 to i32
  %v2 = sext i8 0 to i32
  %v3 = uitofp i32 %v1 to half
  %v4 = insertelement <2 x half> zeroinitializer, half %v3, i32 0
  %v5 = uitofp i32 %v2 to half
  %v6 = insertelement <2 x half> %v4, half %v5, i32 1
  ret <2 x half> %v6
}
