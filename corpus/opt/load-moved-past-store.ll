; RUN: opt -passes=normalize -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define void @f(ptr %a0, ptr %a1) {
; WRONG-NEXT: bb10495:
; WRONG-NEXT: %"vl12961(%a1)" = load i8, ptr %a1, align 1
; WRONG-NEXT: store i8 %"vl12961(%a1)", ptr %a0, align 1
; WRONG-NEXT: %"vl89528(%a0)" = load i8, ptr %a0, align 1
; WRONG-NEXT: store i8 %"vl89528(%a0)", ptr %a1, align 1
; WRONG-NEXT: ret void
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "normalize"}, "verdict": "miscompile", "blame": "llvm", "signature": "normalize: a wrong value, in code with load, store", "llvm": "22.1.0", "status": "open", "note": "Instructions are moved next to their first use, a load even past a store to its address.", "triage": {"harm": "value", "confirmed": "native: a swap of 1 and 2 leaves 2 and 2", "from_c": "Not reached: the pass is not part of -O2", "found": "aided", "tracker": "none found"}}

; RUN: opt -passes='normalize'  -S %s
define void @f(ptr %x, ptr %y) {
  %a = load i8, ptr %x
  %b = load i8, ptr %y
  store i8 %b, ptr %x
  store i8 %a, ptr %y
  ret void
}
