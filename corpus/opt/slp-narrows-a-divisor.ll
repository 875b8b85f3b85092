; RUN: opt -slp-threshold=-50 -passes=slp-vectorizer -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define i8 @f(ptr %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: %v1 = load i8, ptr %a, align 1
; WRONG-NEXT: %0 = insertelement <2 x i8> <i8 poison, i8 0>, i8 %v1, i32 0
; WRONG-NEXT: %1 = trunc <2 x i8> %0 to <2 x i1>
; WRONG-NEXT: %2 = extractelement <2 x i1> %1, i32 0
; WRONG-NEXT: %3 = sext i1 %2 to i16
; WRONG-NEXT: %4 = extractelement <2 x i1> %1, i32 1
; WRONG-NEXT: %5 = zext i1 %4 to i16
; WRONG-NEXT: %v4 = add i16 %3, %5
; WRONG-NEXT: %v5 = icmp eq i16 %v4, 0
; WRONG-NEXT: %v6 = udiv i16 0, %3
; WRONG-NEXT: %v7 = trunc i16 %v6 to i8
; WRONG-NEXT: %v8 = or i8 %v7, -1
; WRONG-NEXT: ret i8 %v8
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "opt", "llvm_options": ["-slp-threshold=-50"], "settings": {"passes": "slp-vectorizer"}, "verdict": "miscompile", "blame": "llvm", "signature": "slp-vectorizer: undefined behaviour, rewriting extension", "llvm": "22.1.0", "status": "open", "note": "A value is narrowed although a scalar user needs all of its bits: a divisor becomes zero.", "triage": {"harm": "poison", "confirmed": "LangRef, 'udiv' Instruction: division by zero is undefined behaviour, and the divisor 2 becomes 0", "from_c": "Not reached with quotients that are stored as bytes", "found": "campaign", "tracker": "none found"}}

define i8 @f(ptr %a) {
entry:
  %v1 = load i8, ptr %a
  %v2 = sext i8 %v1 to i16
  %v3 = sext i8 0 to i16
  %v4 = add i16 %v2, %v3
  %v5 = icmp eq i16 %v4, 0
  %v6 = udiv i16 0, %v2
  %v7 = trunc i16 %v6 to i8
  %v8 = or i8 %v7, -1
  ret i8 %v8
}
