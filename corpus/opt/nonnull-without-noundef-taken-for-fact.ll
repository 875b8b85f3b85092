; RUN: opt -passes=attributor -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: declare void @f1(ptr)
; WRONG-EMPTY:
; WRONG-NEXT: declare void @f2(ptr nonnull)
; WRONG-EMPTY:
; WRONG-NEXT: define void @f(ptr nonnull %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: call void @f2(ptr nonnull %a)
; WRONG-NEXT: call void @f1(ptr %a)
; WRONG-NEXT: ret void
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "attributor", "effort": "quick"}, "verdict": "miscompile", "blame": "llvm", "signature": "attributor: unjustified nonnull on a function", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/issues/224817", "note": "A callee's nonnull is taken for a fact about its argument, although without noundef it only makes that poison: the caller's parameter gets it.", "triage": {"harm": "poison", "confirmed": "LangRef, Parameter Attributes: nonnull makes a null pointer poison, which the next call then gets", "from_c": "Not reached: the pass is not part of -O2", "found": "campaign"}}

declare void @f1(ptr)

declare void @f2(ptr nonnull)

define void @f(ptr %a) {
entry:
  call void @f2(ptr %a)
  call void @f1(ptr %a)
  ret void
}
