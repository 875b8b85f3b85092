; RUN: opt -passes=attributor -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define noundef i8 @f() #{{[0-9]+}} {
; WRONG-NEXT: entry:
; WRONG-NEXT: unreachable
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { mustprogress nofree norecurse nosync nounwind willreturn memory(none) }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "attributor", "effort": "quick"}, "verdict": "miscompile", "blame": "llvm", "signature": "attributor: undefined behaviour, rewriting select", "llvm": "22.1.0", "status": "open", "note": "A select between constants is taken to be well defined, although its condition may be poison: the result becomes noundef, and its return unreachable."}

define i8 @f() {
entry:
  %v1 = icmp eq i8 poison, 0
  %v2 = select i1 %v1, i8 0, i8 0
  ret i8 %v2
}
