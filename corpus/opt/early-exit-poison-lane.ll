; RUN: opt -passes=loop-vectorize -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define i8 @f(ptr dereferenceable(8) %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: br label %vector.ph
; WRONG-EMPTY:
; WRONG-NEXT: vector.ph:{{.*}}
; WRONG-NEXT: br label %vector.body
; WRONG-EMPTY:
; WRONG-NEXT: vector.body:{{.*}}
; WRONG-NEXT: %0 = getelementptr i16, ptr %a, i8 0
; WRONG-NEXT: %1 = getelementptr i16, ptr %a, i8 1
; WRONG-NEXT: %2 = getelementptr i16, ptr %a, i8 2
; WRONG-NEXT: %3 = getelementptr i16, ptr %a, i8 3
; WRONG-NEXT: %4 = load i8, ptr %0, align 1
; WRONG-NEXT: %5 = load i8, ptr %1, align 1
; WRONG-NEXT: %6 = load i8, ptr %2, align 1
; WRONG-NEXT: %7 = load i8, ptr %3, align 1
; WRONG-NEXT: %8 = insertelement <4 x i8> poison, i8 %4, i32 0
; WRONG-NEXT: %9 = insertelement <4 x i8> %8, i8 %5, i32 1
; WRONG-NEXT: %10 = insertelement <4 x i8> %9, i8 %6, i32 2
; WRONG-NEXT: %11 = insertelement <4 x i8> %10, i8 %7, i32 3
; WRONG-NEXT: %12 = trunc <4 x i8> %11 to <4 x i1>
; WRONG-NEXT: %13 = xor <4 x i1> %12, splat (i1 true)
; WRONG-NEXT: %14 = freeze <4 x i1> %13
; WRONG-NEXT: %15 = call i1 @llvm.vector.reduce.or.v4i1(<4 x i1> %14)
; WRONG-NEXT: br i1 %15, label %vector.early.exit, label %middle.block
; WRONG-EMPTY:
; WRONG-NEXT: middle.block:{{.*}}
; WRONG-NEXT: br label %bb3
; WRONG-EMPTY:
; WRONG-NEXT: vector.early.exit:{{.*}}
; WRONG-NEXT: %16 = call i64 @llvm.experimental.cttz.elts.i64.v4i1(<4 x i1> %13, i1 false)
; WRONG-NEXT: %17 = trunc i64 %16 to i32
; WRONG-NEXT: %.cast = trunc i32 %17 to i8
; WRONG-NEXT: %18 = mul i8 %.cast, 2
; WRONG-NEXT: br label %bb3
; WRONG-EMPTY:
; WRONG-NEXT: bb3:{{.*}}
; WRONG-NEXT: %v9 = phi i8 [ 0, %middle.block ], [ %18, %vector.early.exit ]
; WRONG-NEXT: ret i8 %v9
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: ; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
; WRONG-NEXT: declare i1 @llvm.vector.reduce.or.v4i1(<4 x i1>) #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: ; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
; WRONG-NEXT: declare i64 @llvm.experimental.cttz.elts.i64.v4i1(<4 x i1>, i1 immarg) #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "loop-vectorize"}, "verdict": "miscompile", "blame": "llvm", "signature": "loop-vectorize: new poison, in a loop with an early exit", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/issues/223643", "note": "The lane that leaves is found by cttz.elts on a condition that is not frozen, whose lanes past the exit may be poison.", "triage": {"harm": "poison", "confirmed": "LangRef, Poison Values: the scalar loop never uses the lanes past its exit, and the result now depends on them", "from_c": "Not reached with shifts that are too wide past the exit: InstCombine goes on to give cttz.elts the frozen condition", "found": "campaign"}}

define i8 @f(ptr dereferenceable(8) %a) {
entry:
  br label %bb1

bb1:
  %v1 = phi i8 [ 0, %entry ], [ %v6, %bb2 ]
  %v2 = phi i8 [ 0, %entry ], [ %v7, %bb2 ]
  %v3 = getelementptr i16, ptr %a, i8 %v2
  %v4 = load i8, ptr %v3, align 1
  %v5 = trunc i8 %v4 to i1
  br i1 %v5, label %bb2, label %bb3

bb2:
  %v6 = add i8 %v1, 2
  %v7 = add i8 %v2, 1
  %v8 = icmp ule i8 %v7, 3
  br i1 %v8, label %bb1, label %bb3

bb3:
  %v9 = phi i8 [ 0, %bb2 ], [ %v1, %bb1 ]
  ret i8 %v9
}
