; RUN: opt '-passes=instcombine<no-verify-fixpoint>' -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: declare i8 @llvm.smax.i8(i8, i8) #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: define i8 @f(i8 %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: %v1 = call range(i8 127, 89) i8 @llvm.smax.i8(i8 %a, i8 0)
; WRONG-NEXT: %v3 = call i8 @llvm.smin.i8(i8 %v1, i8 2)
; WRONG-NEXT: ret i8 %v3
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: ; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
; WRONG-NEXT: declare i8 @llvm.smin.i8(i8, i8) #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "instcombine<no-verify-fixpoint>"}, "verdict": "miscompile", "blame": "llvm", "signature": "instcombine: unjustified range, rewriting select", "llvm": "22.1.0", "status": "open", "note": "A select around a maximum becomes a clamp, and the maximum keeps a range that held only where it was chosen.", "triage": {"harm": "poison", "confirmed": "LangRef, Parameter Attributes: a result outside its range is poison, which the select ignored and the minimum does not", "from_c": "Not reached with population counts, the calls that -O2 gives a range: those ranges hold for every operand", "found": "campaign", "tracker": "none found"}}

declare i8 @llvm.smax.i8(i8, i8)

define i8 @f(i8 %a) {
entry:
  %v1 = call range(i8 127, 89) i8 @llvm.smax.i8(i8 %a, i8 0)
  %v2 = icmp sle i8 %a, 2
  %v3 = select i1 %v2, i8 %v1, i8 2
  ret i8 %v3
}
