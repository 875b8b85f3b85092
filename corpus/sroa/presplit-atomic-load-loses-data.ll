; RUN: opt -passes=sroa -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define i8 @f() {
; WRONG-NEXT: %slot.sroa.0.0.extract.trunc = trunc i16 undef to i8
; WRONG-NEXT: %slot.sroa.4.0.extract.shift = lshr i16 undef, 8
; WRONG-NEXT: %slot.sroa.4.0.extract.trunc = trunc i16 %slot.sroa.4.0.extract.shift to i8
; WRONG-NEXT: ret i8 %slot.sroa.0.0.extract.trunc
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "sroa", "settings": {"mode": "modify-cfg"}, "verdict": "miscompile", "blame": "llvm", "signature": "data is lost at an atomic access", "llvm": "22.1.0", "status": "open", "note": "An atomic load is split ahead of time and its store is not, so the stored value is lost.", "triage": {"harm": "value", "confirmed": "native: returns garbage, not 7", "from_c": "Not reached in ten attempts with atomic loads of local unions and structs", "found": "campaign", "tracker": "none found"}}

define i8 @f() {
  %slot = alloca i16
  store <1 x i8> <i8 7>, ptr %slot
  %v = load atomic i16, ptr %slot monotonic, align 2
  store i16 %v, ptr %slot
  %r = load i8, ptr %slot
  ret i8 %r
}
