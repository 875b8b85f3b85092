; RUN: opt -passes=early-cse -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define void @f(ptr %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: %v1 = getelementptr nusw i16, ptr %a, i64 -9223372036854775807
; WRONG-NEXT: store i8 0, ptr %v1, align 1
; WRONG-NEXT: ret void
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "early-cse"}, "verdict": "miscompile", "blame": "llvm", "signature": "early-cse: unjustified nusw, rewriting icmp", "llvm": "22.1.0", "status": "open", "note": "A GEP replaces a later one with the same offset and keeps nusw, although its own index overflows when it is scaled.", "triage": {"harm": "poison", "confirmed": "LangRef, 'getelementptr' Instruction: with nusw, an index whose product with the element's size wraps gives poison", "from_c": "Not reached: the first address overflows, which is already undefined in C", "found": "campaign", "tracker": "none found"}}

define void @f(ptr %a) {
entry:
  %v1 = getelementptr nusw i16, ptr %a, i64 -9223372036854775807
  %v2 = getelementptr inbounds i8, ptr %a, i64 2
  %v3 = icmp eq ptr %v1, null
  store i8 0, ptr %v2
  ret void
}
