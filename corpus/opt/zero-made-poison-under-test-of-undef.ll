; RUN: opt '-passes=instcombine<no-verify-fixpoint>' -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: declare i8 @llvm.cttz.i8(i8, i1 immarg) #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: define i8 @f(i8 %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: %v1 = call range(i8 0, 9) i8 @llvm.cttz.i8(i8 %a, i1 true)
; WRONG-NEXT: %v2 = icmp eq i8 %a, 0
; WRONG-NEXT: %v3 = select i1 %v2, i8 0, i8 %v1
; WRONG-NEXT: ret i8 %v3
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "instcombine<no-verify-fixpoint>", "effort": "quick"}, "verdict": "miscompile", "blame": "llvm", "signature": "instcombine: wrong for an undef argument, in code with bit count, select", "llvm": "22.1.0", "status": "open", "note": "A count of zeros that a select guards is made poison for zero, although an undef operand may pass the guard and still be zero.", "triage": {"harm": "poison", "confirmed": "LangRef, Undefined Values: each use of undef may differ, so the count need not see the value that the comparison saw", "from_c": "Not reached: it takes an undef operand, and to compute with an uninitialised value is undefined in C", "found": "campaign", "tracker": "none found"}}

declare i8 @llvm.cttz.i8(i8, i1)

define i8 @f(i8 %a) {
entry:
  %v1 = call i8 @llvm.cttz.i8(i8 %a, i1 false)
  %v2 = icmp eq i8 %a, 0
  %v3 = select i1 %v2, i8 0, i8 %v1
  ret i8 %v3
}
