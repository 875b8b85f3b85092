; RUN: opt -passes=gvn -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define i8 @f(<2 x i8> %a, ptr %b) {
; WRONG-NEXT: entry:
; WRONG-NEXT: store <2 x i8> %a, ptr %b, align 2
; WRONG-NEXT: %0 = bitcast <2 x i8> %a to i16
; WRONG-NEXT: %1 = trunc i16 %0 to i8
; WRONG-NEXT: ret i8 %1
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "gvn"}, "verdict": "miscompile", "blame": "llvm", "signature": "gvn: new poison, rewriting load", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/issues/209935", "note": "A stored vector is forwarded to a narrower load through one integer, so a poison lane spoils the lane that is read.", "triage": {"harm": "poison", "confirmed": "LangRef, 'bitcast .. to' Instruction: the integer is poison if any lane is, where the load read one lane", "from_c": "Only in the IR of clang -O2, by a shuffle with an unspecified lane; the program runs right", "found": "campaign"}}

define i8 @f(<2 x i8> %a, ptr %b) {
entry:
  store <2 x i8> %a, ptr %b
  %v1 = load i8, ptr %b
  ret i8 %v1
}
