; RUN: opt -passes=attributor-cgscc -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: declare i8 @wait() #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: ; Function Attrs: mustprogress nofree nosync nounwind willreturn memory(none)
; WRONG-NEXT: define void @f() #{{[0-9]+}} {
; WRONG-NEXT: ret void
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { nounwind memory(read) }
; WRONG-NEXT: attributes #{{[0-9]+}} = { mustprogress nofree nosync nounwind willreturn memory(none) }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "attributor-cgscc"}, "verdict": "miscompile", "blame": "llvm", "signature": "attributor: calls, rewriting call", "llvm": "22.1.0", "status": "open", "note": "An unused call that only reads is deleted, although it may never return.", "triage": {"harm": "value", "component": "attributor", "confirmed": "LangRef, Function Attributes: only willreturn promises that a call comes back", "from_c": "Not reached: the pass is not part of -O2", "found": "aided", "tracker": "none found"}}

; RUN: opt -passes=attributor-cgscc -S %s
declare i8 @wait() nounwind memory(read)

define void @f() {
  %unused = call i8 @wait()
  ret void
}
