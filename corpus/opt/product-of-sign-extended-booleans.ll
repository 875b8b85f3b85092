; RUN: opt '-passes=instcombine<no-verify-fixpoint>' -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: declare i8 @llvm.vector.reduce.mul.v3i8(<3 x i8>) #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: define i8 @f(<3 x i1> %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: %0 = bitcast <3 x i1> %a to i3
; WRONG-NEXT: %1 = icmp eq i3 %0, -1
; WRONG-NEXT: %v2 = zext i1 %1 to i8
; WRONG-NEXT: ret i8 %v2
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: ; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
; WRONG-NEXT: declare i1 @llvm.vector.reduce.and.v3i1(<3 x i1>) #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "instcombine<no-verify-fixpoint>"}, "verdict": "miscompile", "blame": "llvm", "signature": "instcombine: a wrong value, rewriting reduction", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/pull/199401", "note": "The product of sign-extended booleans is taken to be 0 or 1, which is wrong for an odd number of lanes.", "triage": {"harm": "value", "confirmed": "native: the C program prints 1 at -O2, and -1 at -O0", "from_c": "clang -O2, by __builtin_reduce_mul on a comparison of three lanes", "found": "campaign"}}

declare i8 @llvm.vector.reduce.mul.v3i8(<3 x i8>)

define i8 @f(<3 x i1> %a) {
entry:
  %v1 = sext <3 x i1> %a to <3 x i8>
  %v2 = call i8 @llvm.vector.reduce.mul.v3i8(<3 x i8> %v1)
  ret i8 %v2
}
