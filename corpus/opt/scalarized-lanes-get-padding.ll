; RUN: opt '-passes=function(scalarizer<load-store>)' -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define void @f(ptr %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: store i24 0, ptr %a, align 8
; WRONG-NEXT: %a.i1 = getelementptr i24, ptr %a, i32 1
; WRONG-NEXT: store i24 0, ptr %a.i1, align 1
; WRONG-NEXT: ret void
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "function(scalarizer<load-store>)"}, "verdict": "miscompile", "blame": "llvm", "signature": "scalarizer: the lanes of a vector are addressed with padding", "llvm": "22.1.0", "status": "open", "note": "A vector access is split with a GEP over its element type, whose stride has padding that the vector's lanes do not.", "triage": {"harm": "value", "confirmed": "native: byte 3 is not written after the pass, and is before", "from_c": "Not reached: the pass is not part of -O2", "found": "campaign", "tracker": "none found"}}

define void @f(ptr %a) {
entry:
  store <2 x i24> zeroinitializer, ptr %a
  ret void
}
