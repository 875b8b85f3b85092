; RUN: opt -passes=sroa -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define float @f() {
; WRONG-NEXT: %1 = bitcast float poison to i32
; WRONG-NEXT: %slot.0.insert.mask = and i32 %1, -65536
; WRONG-NEXT: %slot.0.insert.insert = or i32 %slot.0.insert.mask, 7
; WRONG-NEXT: %2 = bitcast i32 %slot.0.insert.insert to float
; WRONG-NEXT: %3 = bitcast float %2 to i32
; WRONG-NEXT: %slot.2.insert.mask = and i32 %3, 65535
; WRONG-NEXT: %slot.2.insert.insert = or i32 %slot.2.insert.mask, 0
; WRONG-NEXT: %4 = bitcast i32 %slot.2.insert.insert to float
; WRONG-NEXT: ret float %4
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "sroa", "settings": {"mode": "modify-cfg"}, "verdict": "miscompile", "blame": "llvm", "signature": "poison survives integer widening", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/issues/109240", "note": "Poison is kept byte by byte in memory, but not in the values that replace it: narrow stores become masks and ors on a wide integer, so poison that they overwrite stays.", "triage": {"harm": "poison", "confirmed": "LangRef: Poison Values, by which bytes that hold no poison are not poison when they are loaded", "from_c": "Only in the IR of clang -O2, by a shuffle with an unspecified lane; the program runs right", "found": "campaign"}}

target datalayout = "n8:16:32:64"

define float @f() {
  %slot = alloca float
  store float poison, ptr %slot
  %high = getelementptr i8, ptr %slot, i64 2
  store i16 7, ptr %slot
  store i16 0, ptr %high
  %r = load float, ptr %slot
  ret float %r
}
