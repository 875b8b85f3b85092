; RUN: opt '-passes=instcombine<no-verify-fixpoint>' -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: declare { <2 x i8>, <2 x i1> } @llvm.umul.with.overflow.v2i8(<2 x i8>, <2 x i8>) #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: define <2 x i8> @f(<2 x i8> %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: %0 = mul <2 x i8> %a, <i8 0, i8 undef>
; WRONG-NEXT: %v3 = add <2 x i8> %0, <i8 0, i8 undef>
; WRONG-NEXT: ret <2 x i8> %v3
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "instcombine<no-verify-fixpoint>"}, "verdict": "miscompile", "blame": "llvm", "signature": "instcombine: a wrong value, rewriting overflow check, undef", "llvm": "22.1.0", "status": "open", "note": "A product with a constant is distributed over a sum, so an undef lane of the constant is used twice.", "triage": {"harm": "poison", "confirmed": "LangRef, Undefined Values: each use of undef may differ, so 0 times it is 0 and the sum of two uses is not", "from_c": "Not reached: it takes an undef operand, and to compute with an uninitialised value is undefined in C", "found": "campaign", "tracker": "none found"}}

declare { <2 x i8>, <2 x i1> } @llvm.umul.with.overflow.v2i8(<2 x i8>, <2 x i8>)

define <2 x i8> @f(<2 x i8> %a) {
entry:
  %v1 = add <2 x i8> %a, splat (i8 1)
  %v2 = call { <2 x i8>, <2 x i1> } @llvm.umul.with.overflow.v2i8(<2 x i8> %v1, <2 x i8> <i8 0, i8 undef>)
  %v3 = extractvalue { <2 x i8>, <2 x i1> } %v2, 0
  ret <2 x i8> %v3
}
