; RUN: opt -passes=attributor -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: declare float @llvm.nearbyint.f32(float) #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: ; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(none)
; WRONG-NEXT: define noundef nofpclass(nan inf nzero sub nnorm) float @f() #{{[0-9]+}} {
; WRONG-NEXT: entry:
; WRONG-NEXT: %v1 = call nsz noundef nofpclass(nan inf nzero sub nnorm) float @llvm.nearbyint.f32(float noundef 0.000000e+00) #{{[0-9]+}}
; WRONG-NEXT: ret float %v1
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
; WRONG-NEXT: attributes #{{[0-9]+}} = { mustprogress nofree norecurse nosync nounwind willreturn memory(none) }
; WRONG-NEXT: attributes #{{[0-9]+}} = { nofree nosync willreturn }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "attributor", "effort": "quick"}, "verdict": "miscompile", "blame": "llvm", "signature": "attributor: unjustified nsz, in code with nearbyint", "llvm": "22.1.0", "status": "open", "note": "A rewrite relies on the sign of a zero that nsz on an earlier instruction leaves open: nofpclass rules out -0.0.", "triage": {"harm": "poison", "found": "campaign"}}

declare float @llvm.nearbyint.f32(float)

define float @f() {
entry:
  %v1 = call nsz float @llvm.nearbyint.f32(float 0.000000e+00)
  ret float %v1
}
