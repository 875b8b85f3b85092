; RUN: opt '-passes=instcombine<no-verify-fixpoint>' -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define float @f(float %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: %v2 = call nnan nsz float @llvm.copysign.f32(float 0x7FF0000000000000, float %a)
; WRONG-NEXT: ret float %v2
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: ; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
; WRONG-NEXT: declare float @llvm.copysign.f32(float, float) #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "instcombine<no-verify-fixpoint>"}, "verdict": "miscompile", "blame": "llvm", "signature": "instcombine: a wrong value, rewriting float arithmetic", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/pull/191653", "note": "A negation that is folded into a product or quotient gives it its flags: nsz, under which a division by -0.0 gives the infinity of the wrong sign.", "triage": {"harm": "value", "confirmed": "native: the C program prints inf at -O2, and -inf at -O0", "from_c": "clang -O2 -fno-honor-nans -fno-signed-zeros, by negating a quotient under float_control(precise, on)", "found": "campaign"}}

define float @f(float %a) {
entry:
  %v1 = fdiv float %a, 0.000000e+00
  %v2 = fsub nnan nsz float 0.000000e+00, %v1
  ret float %v2
}
