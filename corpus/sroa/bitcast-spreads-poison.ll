; RUN: opt -passes=sroa -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define <2 x i8> @f() {
; WRONG-NEXT: %1 = bitcast i16 bitcast (<2 x i8> <i8 0, i8 poison> to i16) to <2 x i8>
; WRONG-NEXT: ret <2 x i8> %1
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "sroa", "settings": {"mode": "modify-cfg"}, "verdict": "miscompile", "blame": "llvm", "signature": "poison spreads between lanes in a bitcast", "llvm": "22.1.0", "status": "open", "note": "Poison is kept byte by byte in memory, but not in the values that replace it: the slot is kept in a type with wider lanes, so one poison lane poisons its neighbours.", "triage": {"harm": "poison", "confirmed": "LangRef: Poison Values, by which bytes that hold no poison are not poison when they are loaded", "from_c": "Not reached in this form with a union of vectors", "found": "campaign", "tracker": "none found"}}

define <2 x i8> @f() {
  %slot = alloca i16
  store <2 x i8> <i8 0, i8 poison>, ptr %slot
  %r = load <2 x i8>, ptr %slot
  %unused = load i16, ptr %slot
  ret <2 x i8> %r
}
