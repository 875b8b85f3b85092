; RUN: opt -passes=sroa -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define i8 @f(i1 noundef %c) {
; WRONG-NEXT: %first.sroa.0 = alloca [8 x i8], align 8
; WRONG-NEXT: %second.sroa.0 = alloca [8 x i8], align 8
; WRONG-NEXT: %p = select i1 %c, ptr %first.sroa.0, ptr %second.sroa.0
; WRONG-NEXT: %same = select i1 %c, ptr %p, ptr %p
; WRONG-NEXT: store ptr %same, ptr %p, align 8
; WRONG-NEXT: %back = load ptr, ptr %p, align 8
; WRONG-NEXT: %field = getelementptr i8, ptr %back, i64 8
; WRONG-NEXT: %r = load i8, ptr %field, align 1
; WRONG-NEXT: ret i8 %r
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "sroa", "verdict": "miscompile", "blame": "llvm", "signature": "an address that is stored through itself escapes unnoticed", "llvm": "22.1.0", "status": "open", "note": "The walk from a phi or select misses a store of that same address through it: the slot is split although it escapes.", "triage": {"harm": "value", "confirmed": "native: returns stack garbage, not 1", "from_c": "Not reached in five attempts with a self-referring struct or array behind conditionals", "found": "campaign", "tracker": "none found"}}

define i8 @f(i1 noundef %c) {
  %first = alloca [9 x i8], align 8
  %second = alloca [9 x i8], align 8
  %tail = getelementptr i8, ptr %first, i64 8
  store i8 1, ptr %tail
  %p = select i1 %c, ptr %first, ptr %second
  %same = select i1 %c, ptr %p, ptr %p
  store ptr %same, ptr %p
  %back = load ptr, ptr %p
  %field = getelementptr i8, ptr %back, i64 8
  %r = load i8, ptr %field
  ret i8 %r
}
