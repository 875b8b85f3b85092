; RUN: opt -passes=lower-matrix-intrinsics -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: declare <6 x float> @llvm.matrix.transpose.v6f32(<6 x float>, i32 immarg, i32 immarg) #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: define <6 x float> @f(<6 x float> %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: %split = shufflevector <6 x float> %a, <6 x float> poison, <3 x i32> <i32 0, i32 1, i32 2>
; WRONG-NEXT: %split1 = shufflevector <6 x float> %a, <6 x float> poison, <3 x i32> <i32 3, i32 4, i32 5>
; WRONG-NEXT: %0 = fadd <3 x float> zeroinitializer, %split
; WRONG-NEXT: %1 = fadd <3 x float> zeroinitializer, %split1
; WRONG-NEXT: %2 = extractelement <3 x float> %0, i64 0
; WRONG-NEXT: %3 = insertelement <2 x float> poison, float %2, i64 0
; WRONG-NEXT: %4 = extractelement <3 x float> %1, i64 0
; WRONG-NEXT: %5 = insertelement <2 x float> %3, float %4, i64 1
; WRONG-NEXT: %6 = extractelement <3 x float> %0, i64 1
; WRONG-NEXT: %7 = insertelement <2 x float> poison, float %6, i64 0
; WRONG-NEXT: %8 = extractelement <3 x float> %1, i64 1
; WRONG-NEXT: %9 = insertelement <2 x float> %7, float %8, i64 1
; WRONG-NEXT: %10 = extractelement <3 x float> %0, i64 2
; WRONG-NEXT: %11 = insertelement <2 x float> poison, float %10, i64 0
; WRONG-NEXT: %12 = extractelement <3 x float> %1, i64 2
; WRONG-NEXT: %13 = insertelement <2 x float> %11, float %12, i64 1
; WRONG-NEXT: %14 = shufflevector <2 x float> %5, <2 x float> %9, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
; WRONG-NEXT: %15 = shufflevector <2 x float> %13, <2 x float> poison, <4 x i32> <i32 0, i32 1, i32 poison, i32 poison>
; WRONG-NEXT: %16 = shufflevector <4 x float> %14, <4 x float> %15, <6 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5>
; WRONG-NEXT: ret <6 x float> %16
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "lower-matrix-intrinsics", "effort": "quick"}, "verdict": "miscompile", "blame": "llvm", "signature": "lower-matrix-intrinsics: a wrong value, rewriting float arithmetic, matrix.transpose", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/pull/135397", "note": "The sum of two transposed matrices becomes the transpose of a sum, although their shapes differ.", "triage": {"harm": "value", "confirmed": "native: the C program prints 3 at -O2, and 4 at -O0", "from_c": "clang -O2 -fenable-matrix, by adding a transposed matrix that a union gives another shape", "found": "campaign"}}

declare <6 x float> @llvm.matrix.transpose.v6f32(<6 x float>, i32, i32)

define <6 x float> @f(<6 x float> %a) {
entry:
  %v1 = call <6 x float> @llvm.matrix.transpose.v6f32(<6 x float> %a, i32 6, i32 1)
  %v2 = call <6 x float> @llvm.matrix.transpose.v6f32(<6 x float> zeroinitializer, i32 3, i32 2)
  %v3 = fadd <6 x float> %v2, %v1
  ret <6 x float> %v3
}
