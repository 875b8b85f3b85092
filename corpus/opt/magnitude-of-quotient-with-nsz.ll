; RUN: opt '-passes=instcombine<no-verify-fixpoint>' -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: declare double @llvm.fabs.f64(double) #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: define double @f(i8 %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: %v1 = uitofp i8 %a to double
; WRONG-NEXT: %v2 = fmul nsz double %v1, 5.000000e-01
; WRONG-NEXT: ret double %v2
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "instcombine<no-verify-fixpoint>", "effort": "quick"}, "verdict": "miscompile", "blame": "llvm", "signature": "instcombine: unjustified nsz, rewriting fabs, float arithmetic", "llvm": "22.1.0", "status": "open", "note": "A rewrite relies on the sign of a zero that nsz on an earlier instruction leaves open: fabs is dropped.", "triage": {"harm": "poison", "found": "campaign"}}

declare double @llvm.fabs.f64(double)

define double @f(i8 %a) {
entry:
  %v1 = uitofp i8 %a to double
  %v2 = fdiv nsz double %v1, 2.000000e+00
  %v3 = call double @llvm.fabs.f64(double %v2)
  ret double %v3
}
