; RUN: opt -passes=sroa -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define void @f() {
; WRONG-NEXT: %slot.sroa.0 = alloca i16, align 2
; WRONG-NEXT: %slot.sroa.0.1.two.sroa_idx = getelementptr inbounds i8, ptr %slot.sroa.0, i64 1
; WRONG-NEXT: store atomic volatile i8 0, ptr %slot.sroa.0.1.two.sroa_idx monotonic, align 2
; WRONG-NEXT: store volatile i16 0, ptr %slot.sroa.0, align 2
; WRONG-NEXT: ret void
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "sroa", "settings": {"mode": "modify-cfg"}, "verdict": "miscompile", "blame": "llvm", "signature": "undefined behaviour: misaligned atomic access", "llvm": "22.1.0", "status": "open", "note": "A volatile atomic access keeps its alignment although its slot now starts at another offset.", "triage": {"harm": "poison", "confirmed": "LangRef: 'store' Instruction, by which overestimating the alignment is undefined behaviour", "from_c": "Not reached with a union of a volatile atomic char and a packed short: clang gives the char an alignment of 1", "found": "campaign", "tracker": "none found"}}

define void @f() {
  %slot = alloca i32
  %one = getelementptr i8, ptr %slot, i64 1
  %two = getelementptr i8, ptr %slot, i64 2
  store atomic volatile i8 0, ptr %two monotonic, align 2
  store volatile i16 0, ptr %one, align 1
  ret void
}
