; RUN: opt -passes=lower-matrix-intrinsics -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define <4 x i24> @f(ptr %p) {
; WRONG-NEXT: %col.load = load <2 x i24>, ptr %p, align 1
; WRONG-NEXT: %vec.gep = getelementptr i24, ptr %p, i64 2
; WRONG-NEXT: %col.load1 = load <2 x i24>, ptr %vec.gep, align 1
; WRONG-NEXT: %1 = extractelement <2 x i24> %col.load, i64 0
; WRONG-NEXT: %2 = insertelement <2 x i24> poison, i24 %1, i64 0
; WRONG-NEXT: %3 = extractelement <2 x i24> %col.load1, i64 0
; WRONG-NEXT: %4 = insertelement <2 x i24> %2, i24 %3, i64 1
; WRONG-NEXT: %5 = extractelement <2 x i24> %col.load, i64 1
; WRONG-NEXT: %6 = insertelement <2 x i24> poison, i24 %5, i64 0
; WRONG-NEXT: %7 = extractelement <2 x i24> %col.load1, i64 1
; WRONG-NEXT: %8 = insertelement <2 x i24> %6, i24 %7, i64 1
; WRONG-NEXT: %9 = shufflevector <2 x i24> %4, <2 x i24> %8, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
; WRONG-NEXT: ret <4 x i24> %9
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: ; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
; WRONG-NEXT: declare <4 x i24> @llvm.matrix.transpose.v4i24(<4 x i24>, i32 immarg, i32 immarg) #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "lower-matrix-intrinsics"}, "verdict": "miscompile", "blame": "llvm", "signature": "lower-matrix-intrinsics: the lanes of a vector are addressed with padding", "llvm": "22.1.0", "status": "open", "note": "A matrix is loaded column by column with a GEP over its element type, whose stride has padding that the vector's lanes do not.", "triage": {"harm": "value", "confirmed": "native: the C program prints 0, not 3", "from_c": "clang -O2 -fenable-matrix, by transposing a matrix of long double", "found": "campaign", "tracker": "none found"}}

; RUN: opt -passes=lower-matrix-intrinsics -S %s
define <4 x i24> @f(ptr %p) {
  %m = load <4 x i24>, ptr %p, align 1
  %r = call <4 x i24> @llvm.matrix.transpose.v4i24(<4 x i24> %m, i32 2, i32 2)
  ret <4 x i24> %r
}
