; RUN: opt -passes=slp-vectorizer -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define i1 @f(i1 %a, i1 %b) {
; WRONG-NEXT: entry:
; WRONG-NEXT: %op.rdx = select i1 %b, i1 true, i1 %a
; WRONG-NEXT: ret i1 %op.rdx
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "slp-vectorizer"}, "verdict": "miscompile", "blame": "llvm", "signature": "slp-vectorizer: new poison, rewriting select", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/issues/55734", "note": "A reduction of logical ors with a repeated operand is reordered without a freeze, so poison that the first operand masked gets through.", "triage": {"harm": "poison", "confirmed": "LangRef, 'select' Instruction: a true condition ignores the poison arm, which the reordered selects do not", "from_c": "Not reached with chains of || over guarded shifts, with a test repeated", "found": "campaign"}}

target triple = "aarch64-unknown-linux-gnu"

define i1 @f(i1 %a, i1 %b) {
entry:
  %v1 = select i1 %b, i1 true, i1 %b
  %v2 = select i1 %b, i1 true, i1 %v1
  %v3 = select i1 %a, i1 true, i1 %v2
  ret i1 %v3
}
