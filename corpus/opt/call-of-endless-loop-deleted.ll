; RUN: opt -passes=attributor-cgscc -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define void @f() #{{[0-9]+}} {
; WRONG-NEXT: entry:
; WRONG-NEXT: unreachable
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: ; Function Attrs: nofree norecurse noreturn nosync nounwind memory(none)
; WRONG-NEXT: define void @f1() #{{[0-9]+}} {
; WRONG-NEXT: entry:
; WRONG-NEXT: br label %bb1
; WRONG-EMPTY:
; WRONG-NEXT: bb1:{{.*}}
; WRONG-NEXT: br label %bb1
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { mustprogress nofree nosync nounwind willreturn memory(none) }
; WRONG-NEXT: attributes #{{[0-9]+}} = { nofree norecurse noreturn nosync nounwind memory(none) }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "attributor-cgscc", "effort": "quick"}, "verdict": "miscompile", "blame": "llvm", "signature": "attributor: undefined behaviour, rewriting call", "llvm": "22.1.0", "status": "open", "note": "An unused call that only reads is deleted, although it may never return.", "triage": {"component": "attributor", "found": "campaign"}}

define void @f() {
entry:
  call void @f1()
  ret void
}

define void @f1() {
entry:
  br label %bb1

bb1:
  br label %bb1
}
