; RUN: opt -attributor-annotate-decl-cs -passes=attributor -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: declare void @f1(ptr)
; WRONG-EMPTY:
; WRONG-NEXT: declare void @f2(ptr nonnull)
; WRONG-EMPTY:
; WRONG-NEXT: define void @f(ptr nonnull %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: call void @f2(ptr nonnull %a)
; WRONG-NEXT: call void @f1(ptr nonnull %a)
; WRONG-NEXT: ret void
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "opt", "llvm_options": ["-attributor-annotate-decl-cs"], "settings": {"passes": "attributor", "effort": "quick"}, "verdict": "miscompile", "blame": "llvm", "signature": "attributor: unjustified nonnull, in code with call", "llvm": "22.1.0", "status": "open", "note": "A callee's nonnull is taken for a fact about its argument, although without noundef it only makes that poison: another call gets it.", "triage": {"harm": "poison", "found": "campaign"}}

declare void @f1(ptr)

declare void @f2(ptr nonnull)

define void @f(ptr %a) {
entry:
  call void @f2(ptr %a)
  call void @f1(ptr %a)
  ret void
}
