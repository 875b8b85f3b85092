; RUN: opt -slp-threshold=-50 -passes=slp-vectorizer -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define i8 @f(ptr %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: %v1 = load i8, ptr %a, align 1
; WRONG-NEXT: %0 = insertelement <2 x i8> <i8 0, i8 poison>, i8 %v1, i32 1
; WRONG-NEXT: %1 = trunc <2 x i8> %0 to <2 x i1>
; WRONG-NEXT: %2 = extractelement <2 x i1> %1, i32 0
; WRONG-NEXT: %3 = zext i1 %2 to i16
; WRONG-NEXT: %4 = extractelement <2 x i1> %1, i32 1
; WRONG-NEXT: %5 = sext i1 %4 to i16
; WRONG-NEXT: %v4 = ashr i16 %3, %5
; WRONG-NEXT: %v5 = shl i16 %v4, 8
; WRONG-NEXT: %v6 = trunc i16 %v5 to i8
; WRONG-NEXT: ret i8 %v6
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "opt", "llvm_options": ["-slp-threshold=-50"], "settings": {"passes": "slp-vectorizer", "effort": "quick"}, "verdict": "miscompile", "blame": "llvm", "signature": "slp-vectorizer: new poison, rewriting extension", "llvm": "22.1.0", "status": "open", "note": "A value is narrowed although a scalar user needs all of its bits: the count of a shift becomes -1."}

define i8 @f(ptr %a) {
entry:
  %v1 = load i8, ptr %a
  %v2 = sext i8 %v1 to i16
  %v3 = sext i8 0 to i16
  %v4 = ashr i16 %v3, %v2
  %v5 = shl i16 %v4, 8
  %v6 = trunc i16 %v5 to i8
  ret i8 %v6
}
