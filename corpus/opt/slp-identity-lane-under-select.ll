; RUN: opt -slp-threshold=-50 -passes=slp-vectorizer -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define i8 @f() {
; WRONG-NEXT: entry:
; WRONG-NEXT: %v5 = add i8 0, 0
; WRONG-NEXT: ret i8 %v5
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "opt", "llvm_options": ["-slp-threshold=-50"], "settings": {"passes": "slp-vectorizer"}, "verdict": "miscompile", "blame": "llvm", "signature": "slp-vectorizer: a wrong value, rewriting select", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/issues/180456", "note": "An addition of zero joins a bundle of other operations with zero as its operand: here of ands.", "triage": {"harm": "value", "confirmed": "native: it returns 0 after the pass, and 1 before", "from_c": "Not reached with copies beside shifts, products or masks: -O2 removes an addition of zero before this pass", "found": "campaign"}}

define i8 @f() {
entry:
  %v1 = add i8 1, 0
  %v2 = and i8 0, 1
  %v3 = select i1 false, i8 %v2, i8 0
  %v4 = select i1 true, i8 %v1, i8 0
  %v5 = add i8 %v3, %v4
  ret i8 %v5
}
