; RUN: opt '-passes=instcombine<no-verify-fixpoint>' -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: declare double @llvm.sqrt.f64(double) #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: define double @f(double %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: %v1 = call nsz double @llvm.sqrt.f64(double %a)
; WRONG-NEXT: ret double %v1
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "instcombine<no-verify-fixpoint>"}, "verdict": "miscompile", "blame": "llvm", "signature": "instcombine: unjustified nsz, rewriting float arithmetic", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/issues/151303", "note": "A rewrite relies on the sign of a zero that nsz on an earlier instruction leaves open: an addition of zero is dropped.", "triage": {"harm": "poison", "confirmed": "LangRef, Fast-Math Flags: nsz lets the square root give -0.0, which the dropped addition would have made 0.0", "from_c": "Only under fast-math options, with which the sign of a zero does not count", "found": "campaign"}}

declare double @llvm.sqrt.f64(double)

define double @f(double %a) {
entry:
  %v1 = call nsz double @llvm.sqrt.f64(double %a)
  %v2 = fadd double %v1, 0.000000e+00
  ret double %v2
}
