; RUN: opt -passes=early-cse -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define half @f(half %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: %v1 = fsub nsz half 0xH0000, %a
; WRONG-NEXT: ret half %v1
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "early-cse"}, "verdict": "miscompile", "blame": "llvm", "signature": "early-cse: unjustified nsz, rewriting float arithmetic", "llvm": "22.1.0", "status": "open", "note": "A rewrite relies on the sign of a zero that nsz on an earlier instruction leaves open: an addition of zero is dropped."}

define half @f(half %a) {
entry:
  %v1 = fsub nsz half 0xH0000, %a
  %v2 = fadd half %v1, 0xH0000
  ret half %v2
}
