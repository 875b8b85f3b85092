; RUN: opt -passes=sroa -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define void @f(i1 %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: %v1 = alloca i16, align 2
; WRONG-NEXT: %v3 = alloca i16, align 2
; WRONG-NEXT: %v4 = fptoui float 2.000000e+00 to i1
; WRONG-NEXT: %v5 = select i1 %v4, ptr %v1, ptr %v3
; WRONG-NEXT: %v7.sroa.speculate.load.false = load i16, ptr %v5, align 2
; WRONG-NEXT: %v7.sroa.speculated = select i1 %a, i16 undef, i16 %v7.sroa.speculate.load.false
; WRONG-NEXT: store i8 0, ptr %v1, align 2
; WRONG-NEXT: ret void
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "sroa", "settings": {"mode": "modify-cfg"}, "verdict": "miscompile", "blame": "llvm", "signature": "a load is speculated through a select on poison", "llvm": "22.1.0", "status": "open", "note": "A select of two slots is taken to be safe to load from, although its condition may be poison, and a load through an outer select is speculated on it.", "sightings": ["2da86aa39fd1", "930be3a4996e"], "triage": {"harm": "poison", "confirmed": "LangRef, 'load' Instruction: a poison address is undefined behaviour, and the input loads only from the other arm", "from_c": "Not reached: a condition that is poison is already undefined in C", "found": "campaign", "tracker": "none found"}}

define void @f(i1 %a) {
entry:
  %v1 = alloca i16
  %v2 = alloca i16
  %v3 = alloca i16
  %v4 = fptoui float 2.000000e+00 to i1
  %v5 = select i1 %v4, ptr %v1, ptr %v3
  %v6 = select i1 %a, ptr %v2, ptr %v5
  %v7 = load i16, ptr %v6
  store i8 0, ptr %v1
  ret void
}
