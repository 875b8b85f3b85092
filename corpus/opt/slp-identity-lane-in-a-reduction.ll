; RUN: opt -passes=slp-vectorizer -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: declare i16 @llvm.smax.i16(i16, i16) #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: define i16 @f(i8 %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: %0 = insertelement <2 x i8> <i8 0, i8 poison>, i8 %a, i32 1
; WRONG-NEXT: %1 = and <2 x i8> zeroinitializer, %0
; WRONG-NEXT: %2 = shufflevector <2 x i8> %1, <2 x i8> poison, <4 x i32> <i32 0, i32 1, i32 1, i32 1>
; WRONG-NEXT: %3 = zext <4 x i8> %2 to <4 x i16>
; WRONG-NEXT: %4 = call i16 @llvm.vector.reduce.smax.v4i16(<4 x i16> %3)
; WRONG-NEXT: ret i16 %4
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: ; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
; WRONG-NEXT: declare i16 @llvm.vector.reduce.smax.v4i16(<4 x i16>) #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
; WRONG-NEXT: attributes #{{[0-9]+}} = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "slp-vectorizer"}, "verdict": "miscompile", "blame": "llvm", "signature": "slp-vectorizer: a wrong value, rewriting min/max", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/issues/180456", "note": "An addition of zero joins a bundle of other operations with zero as its operand: here of ands, in a reduction."}

declare i16 @llvm.smax.i16(i16, i16)

define i16 @f(i8 %a) {
entry:
  %v1 = add i8 %a, 0
  %v2 = and i8 0, 0
  %v3 = zext i8 %v1 to i16
  %v4 = zext i8 %v1 to i16
  %v5 = zext i8 %v1 to i16
  %v6 = zext i8 %v2 to i16
  %v7 = call i16 @llvm.smax.i16(i16 %v6, i16 %v3)
  %v8 = call i16 @llvm.smax.i16(i16 %v7, i16 %v4)
  %v9 = call i16 @llvm.smax.i16(i16 %v8, i16 %v5)
  ret i16 %v9
}
