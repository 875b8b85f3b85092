; RUN: opt -passes=loop-vectorize -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define i8 @f(i8 %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: br label %vector.ph
; WRONG-EMPTY:
; WRONG-NEXT: vector.ph:{{.*}}
; WRONG-NEXT: %broadcast.splatinsert = insertelement <2 x i8> poison, i8 %a, i64 0
; WRONG-NEXT: %broadcast.splat = shufflevector <2 x i8> %broadcast.splatinsert, <2 x i8> poison, <2 x i32> zeroinitializer
; WRONG-NEXT: %induction = add nuw <2 x i8> %broadcast.splat, <i8 0, i8 -1>
; WRONG-NEXT: br label %vector.body
; WRONG-EMPTY:
; WRONG-NEXT: vector.body:{{.*}}
; WRONG-NEXT: %vec.ind = phi <2 x i8> [ %induction, %vector.ph ], [ %vec.ind.next, %vector.body ]
; WRONG-NEXT: %0 = icmp sge <2 x i8> %vec.ind, zeroinitializer
; WRONG-NEXT: %1 = freeze <2 x i1> %0
; WRONG-NEXT: %2 = call i1 @llvm.vector.reduce.or.v2i1(<2 x i1> %1)
; WRONG-NEXT: %vec.ind.next = add nuw <2 x i8> %vec.ind, splat (i8 -2)
; WRONG-NEXT: br i1 true, label %middle.split, label %vector.body, !llvm.loop !{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: middle.split:{{.*}}
; WRONG-NEXT: br i1 %2, label %vector.early.exit, label %middle.block
; WRONG-EMPTY:
; WRONG-NEXT: middle.block:{{.*}}
; WRONG-NEXT: br label %bb3
; WRONG-EMPTY:
; WRONG-NEXT: vector.early.exit:{{.*}}
; WRONG-NEXT: br label %bb3
; WRONG-EMPTY:
; WRONG-NEXT: bb3:{{.*}}
; WRONG-NEXT: %v7 = phi i8 [ 1, %middle.block ], [ 0, %vector.early.exit ]
; WRONG-NEXT: ret i8 %v7
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: ; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
; WRONG-NEXT: declare i1 @llvm.vector.reduce.or.v2i1(<2 x i1>) #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
; WRONG-EMPTY:
; WRONG-NEXT: !{{[0-9]+}} = distinct !{!{{[0-9]+}}, !{{[0-9]+}}, !{{[0-9]+}}}
; WRONG-NEXT: !{{[0-9]+}} = !{!"llvm.loop.isvectorized", i32 1}
; WRONG-NEXT: !{{[0-9]+}} = !{!"llvm.loop.unroll.runtime.disable"}
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "loop-vectorize"}, "verdict": "miscompile", "blame": "llvm", "signature": "loop-vectorize: a wrong value, in a loop with an early exit", "llvm": "22.1.0", "status": "open", "note": "The lane that leaves is found by cttz.elts on a condition that is not frozen, whose lanes past the exit may be poison."}

define i8 @f(i8 %a) {
entry:
  br label %bb1

bb1:
  %v1 = phi i8 [ %a, %entry ], [ %v4, %bb2 ]
  %v2 = phi i8 [ 0, %entry ], [ %v5, %bb2 ]
  %v3 = icmp slt i8 %v1, 0
  br i1 %v3, label %bb2, label %bb3

bb2:
  %v4 = sub nuw i8 %v1, 1
  %v5 = add i8 %v2, 1
  %v6 = icmp eq i8 %v5, 2
  br i1 %v6, label %bb3, label %bb1

bb3:
  %v7 = phi i8 [ 1, %bb2 ], [ 0, %bb1 ]
  ret i8 %v7
}
