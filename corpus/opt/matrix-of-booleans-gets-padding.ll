; RUN: opt -passes=lower-matrix-intrinsics -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: declare <1 x i32> @llvm.matrix.multiply.v1i32.v8i32.v8i32(<8 x i32>, <8 x i32>, i32 immarg, i32 immarg, i32 immarg) #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: define void @f(ptr %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: %col.load = load <1 x i1>, ptr %a, align 1
; WRONG-NEXT: %vec.gep = getelementptr i1, ptr %a, i64 1
; WRONG-NEXT: %col.load1 = load <1 x i1>, ptr %vec.gep, align 1
; WRONG-NEXT: %vec.gep2 = getelementptr i1, ptr %a, i64 2
; WRONG-NEXT: %col.load3 = load <1 x i1>, ptr %vec.gep2, align 1
; WRONG-NEXT: %vec.gep4 = getelementptr i1, ptr %a, i64 3
; WRONG-NEXT: %col.load5 = load <1 x i1>, ptr %vec.gep4, align 1
; WRONG-NEXT: %vec.gep6 = getelementptr i1, ptr %a, i64 4
; WRONG-NEXT: %col.load7 = load <1 x i1>, ptr %vec.gep6, align 1
; WRONG-NEXT: %vec.gep8 = getelementptr i1, ptr %a, i64 5
; WRONG-NEXT: %col.load9 = load <1 x i1>, ptr %vec.gep8, align 1
; WRONG-NEXT: %vec.gep10 = getelementptr i1, ptr %a, i64 6
; WRONG-NEXT: %col.load11 = load <1 x i1>, ptr %vec.gep10, align 1
; WRONG-NEXT: %vec.gep12 = getelementptr i1, ptr %a, i64 7
; WRONG-NEXT: %col.load13 = load <1 x i1>, ptr %vec.gep12, align 1
; WRONG-NEXT: %0 = zext <1 x i1> %col.load to <1 x i32>
; WRONG-NEXT: %1 = zext <1 x i1> %col.load1 to <1 x i32>
; WRONG-NEXT: %2 = zext <1 x i1> %col.load3 to <1 x i32>
; WRONG-NEXT: %3 = zext <1 x i1> %col.load5 to <1 x i32>
; WRONG-NEXT: %4 = zext <1 x i1> %col.load7 to <1 x i32>
; WRONG-NEXT: %5 = zext <1 x i1> %col.load9 to <1 x i32>
; WRONG-NEXT: %6 = zext <1 x i1> %col.load11 to <1 x i32>
; WRONG-NEXT: %7 = zext <1 x i1> %col.load13 to <1 x i32>
; WRONG-NEXT: %8 = shufflevector <1 x i32> %0, <1 x i32> %1, <2 x i32> <i32 0, i32 1>
; WRONG-NEXT: %9 = shufflevector <1 x i32> %2, <1 x i32> %3, <2 x i32> <i32 0, i32 1>
; WRONG-NEXT: %10 = shufflevector <1 x i32> %4, <1 x i32> %5, <2 x i32> <i32 0, i32 1>
; WRONG-NEXT: %11 = shufflevector <1 x i32> %6, <1 x i32> %7, <2 x i32> <i32 0, i32 1>
; WRONG-NEXT: %12 = shufflevector <2 x i32> %8, <2 x i32> %9, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
; WRONG-NEXT: %13 = shufflevector <2 x i32> %10, <2 x i32> %11, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
; WRONG-NEXT: %14 = shufflevector <4 x i32> %12, <4 x i32> %13, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>
; WRONG-NEXT: %15 = mul <8 x i32> %14, zeroinitializer
; WRONG-NEXT: %16 = call i32 @llvm.vector.reduce.add.v8i32(<8 x i32> %15)
; WRONG-NEXT: %17 = insertelement <1 x i32> poison, i32 %16, i64 0
; WRONG-NEXT: ret void
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: ; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
; WRONG-NEXT: declare i32 @llvm.vector.reduce.add.v8i32(<8 x i32>) #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "lower-matrix-intrinsics", "effort": "quick"}, "verdict": "miscompile", "blame": "llvm", "signature": "lower-matrix-intrinsics: undefined behaviour, rewriting matrix.multiply", "llvm": "22.1.0", "status": "open", "note": "A matrix is loaded column by column with a GEP over its element type, whose stride has padding that the vector's lanes do not.", "triage": {"harm": "value", "found": "campaign"}}

declare <1 x i32> @llvm.matrix.multiply.v1i32.v8i32.v8i32(<8 x i32>, <8 x i32>, i32, i32, i32)

define void @f(ptr %a) {
entry:
  %v1 = load <8 x i1>, ptr %a
  %v2 = zext <8 x i1> %v1 to <8 x i32>
  %v3 = call <1 x i32> @llvm.matrix.multiply.v1i32.v8i32.v8i32(<8 x i32> %v2, <8 x i32> zeroinitializer, i32 1, i32 8, i32 1)
  ret void
}
