; RUN: opt -passes=lower-matrix-intrinsics -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: declare <4 x i8> @llvm.matrix.multiply.v4i8.v4i8.v4i8(<4 x i8>, <4 x i8>, i32 immarg, i32 immarg, i32 immarg) #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: define void @f(ptr %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: %col.load = load volatile <2 x i8>, ptr %a, align 4
; WRONG-NEXT: %vec.gep = getelementptr i8, ptr %a, i64 2
; WRONG-NEXT: %col.load1 = load volatile <2 x i8>, ptr %vec.gep, align 2
; WRONG-NEXT: %block = shufflevector <2 x i8> %col.load, <2 x i8> poison, <2 x i32> <i32 0, i32 1>
; WRONG-NEXT: %0 = mul <2 x i8> %block, zeroinitializer
; WRONG-NEXT: %block2 = shufflevector <2 x i8> %col.load1, <2 x i8> poison, <2 x i32> <i32 0, i32 1>
; WRONG-NEXT: %1 = mul <2 x i8> %block2, zeroinitializer
; WRONG-NEXT: %2 = add <2 x i8> %0, %1
; WRONG-NEXT: %3 = shufflevector <2 x i8> %2, <2 x i8> poison, <2 x i32> <i32 0, i32 1>
; WRONG-NEXT: %4 = shufflevector <2 x i8> poison, <2 x i8> %3, <2 x i32> <i32 2, i32 3>
; WRONG-NEXT: %block3 = shufflevector <2 x i8> %col.load, <2 x i8> poison, <2 x i32> <i32 0, i32 1>
; WRONG-NEXT: %5 = mul <2 x i8> %block3, zeroinitializer
; WRONG-NEXT: %block4 = shufflevector <2 x i8> %col.load1, <2 x i8> poison, <2 x i32> <i32 0, i32 1>
; WRONG-NEXT: %6 = mul <2 x i8> %block4, zeroinitializer
; WRONG-NEXT: %7 = add <2 x i8> %5, %6
; WRONG-NEXT: %8 = shufflevector <2 x i8> %7, <2 x i8> poison, <2 x i32> <i32 0, i32 1>
; WRONG-NEXT: %9 = shufflevector <2 x i8> poison, <2 x i8> %8, <2 x i32> <i32 2, i32 3>
; WRONG-NEXT: ret void
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "lower-matrix-intrinsics", "effort": "quick"}, "verdict": "miscompile", "blame": "llvm", "signature": "lower-matrix-intrinsics: accesses, rewriting matrix.multiply", "llvm": "22.1.0", "status": "open", "note": "A volatile access to a matrix becomes one for each column: a load.", "triage": {"harm": "poison", "found": "campaign"}}

declare <4 x i8> @llvm.matrix.multiply.v4i8.v4i8.v4i8(<4 x i8>, <4 x i8>, i32, i32, i32)

define void @f(ptr %a) {
entry:
  %v1 = load volatile <4 x i8>, ptr %a
  %v2 = call <4 x i8> @llvm.matrix.multiply.v4i8.v4i8.v4i8(<4 x i8> %v1, <4 x i8> zeroinitializer, i32 2, i32 2, i32 2)
  ret void
}
