; RUN: opt '-passes=instcombine<no-verify-fixpoint>' -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: declare <2 x i8> @llvm.smin.v2i8(<2 x i8>, <2 x i8>) #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: define <2 x i8> @f(<2 x i8> %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: %v2 = icmp eq <2 x i8> %a, <i8 0, i8 undef>
; WRONG-NEXT: %v3 = select <2 x i1> %v2, <2 x i8> <i8 0, i8 -128>, <2 x i8> zeroinitializer
; WRONG-NEXT: ret <2 x i8> %v3
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "instcombine<no-verify-fixpoint>"}, "verdict": "miscompile", "blame": "llvm", "signature": "instcombine: a wrong value, rewriting min/max, undef", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/issues/113301", "note": "A select's arm is folded as if a vector were the constant that it equals, though an undef lane of that may take another value.", "triage": {"harm": "poison", "confirmed": "LangRef, Undefined Values: each use of undef may differ, so the arm need not see the value that the comparison saw", "from_c": "Not reached: it takes an undef operand, and to compute with an uninitialised value is undefined in C", "found": "campaign"}}

declare <2 x i8> @llvm.smin.v2i8(<2 x i8>, <2 x i8>)

define <2 x i8> @f(<2 x i8> %a) {
entry:
  %v1 = call <2 x i8> @llvm.smin.v2i8(<2 x i8> %a, <2 x i8> zeroinitializer)
  %v2 = icmp eq <2 x i8> %a, <i8 0, i8 undef>
  %v3 = select <2 x i1> %v2, <2 x i8> %v1, <2 x i8> zeroinitializer
  ret <2 x i8> %v3
}
