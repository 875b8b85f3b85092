; RUN: opt -passes=lower-matrix-intrinsics -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: declare <4 x i8> @llvm.matrix.transpose.v4i8(<4 x i8>, i32 immarg, i32 immarg) #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: define void @f(ptr %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: store volatile <1 x i8> zeroinitializer, ptr %a, align 4
; WRONG-NEXT: %vec.gep = getelementptr i8, ptr %a, i64 1
; WRONG-NEXT: store volatile <1 x i8> zeroinitializer, ptr %vec.gep, align 1
; WRONG-NEXT: %vec.gep1 = getelementptr i8, ptr %a, i64 2
; WRONG-NEXT: store volatile <1 x i8> zeroinitializer, ptr %vec.gep1, align 2
; WRONG-NEXT: %vec.gep2 = getelementptr i8, ptr %a, i64 3
; WRONG-NEXT: store volatile <1 x i8> zeroinitializer, ptr %vec.gep2, align 1
; WRONG-NEXT: ret void
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "lower-matrix-intrinsics", "effort": "quick"}, "verdict": "miscompile", "blame": "llvm", "signature": "lower-matrix-intrinsics: accesses, rewriting matrix.transpose", "llvm": "22.1.0", "status": "open", "note": "A volatile access to a matrix becomes one for each column: a store.", "triage": {"harm": "poison", "confirmed": "LangRef, Volatile Memory Accesses: an optimiser must not change the number of volatile operations", "from_c": "Only in the IR of clang -O2 -fenable-matrix, by a store to a volatile matrix; the values are right", "found": "campaign", "tracker": "none found"}}

declare <4 x i8> @llvm.matrix.transpose.v4i8(<4 x i8>, i32, i32)

define void @f(ptr %a) {
entry:
  %v1 = call <4 x i8> @llvm.matrix.transpose.v4i8(<4 x i8> zeroinitializer, i32 4, i32 1)
  store volatile <4 x i8> %v1, ptr %a
  ret void
}
