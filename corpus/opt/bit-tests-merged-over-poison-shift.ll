; RUN: opt '-passes=instcombine<no-verify-fixpoint>' -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define <4 x i8> @f(<4 x i8> %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: %0 = and <4 x i8> %a, <i8 1, i8 1, i8 3, i8 poison>
; WRONG-NEXT: %1 = icmp ne <4 x i8> %0, zeroinitializer
; WRONG-NEXT: %v5 = zext <4 x i1> %1 to <4 x i8>
; WRONG-NEXT: ret <4 x i8> %v5
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "instcombine<no-verify-fixpoint>"}, "verdict": "miscompile", "blame": "llvm", "signature": "instcombine: new poison, rewriting select, shift", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/issues/47012", "note": "Two bit tests joined by a select become one mask, although the shift in the arm that was not chosen has a poison lane.", "triage": {"harm": "poison", "confirmed": "LangRef, 'select' Instruction: the arm that is not chosen may be poison", "from_c": "Not reached with variable or vector shifts: the count must be a constant with a poison lane", "found": "campaign"}}

define <4 x i8> @f(<4 x i8> %a) {
entry:
  %v1 = and <4 x i8> %a, splat (i8 1)
  %v2 = icmp eq <4 x i8> %v1, zeroinitializer
  %v3 = lshr <4 x i8> %a, <i8 0, i8 0, i8 1, i8 poison>
  %v4 = and <4 x i8> %v3, splat (i8 1)
  %v5 = select <4 x i1> %v2, <4 x i8> %v4, <4 x i8> splat (i8 1)
  ret <4 x i8> %v5
}
