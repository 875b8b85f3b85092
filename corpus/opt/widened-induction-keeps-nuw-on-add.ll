; RUN: opt -passes=loop-vectorize -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define void @f(ptr %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: br label %vector.ph
; WRONG-EMPTY:
; WRONG-NEXT: vector.ph:{{.*}}
; WRONG-NEXT: br label %vector.body
; WRONG-EMPTY:
; WRONG-NEXT: vector.body:{{.*}}
; WRONG-NEXT: %index = phi i32 [ 0, %vector.ph ], [ %index.next, %vector.body ]
; WRONG-NEXT: %vec.ind = phi <4 x i8> [ <i8 -1, i8 -2, i8 -3, i8 -4>, %vector.ph ], [ %vec.ind.next, %vector.body ]
; WRONG-NEXT: %vector.recur = phi <4 x i8> [ <i8 poison, i8 poison, i8 poison, i8 0>, %vector.ph ], [ %0, %vector.body ]
; WRONG-NEXT: %0 = sub nuw <4 x i8> %vec.ind, splat (i8 1)
; WRONG-NEXT: %1 = shufflevector <4 x i8> %vector.recur, <4 x i8> %0, <4 x i32> <i32 3, i32 4, i32 5, i32 6>
; WRONG-NEXT: %2 = extractelement <4 x i8> %1, i32 0
; WRONG-NEXT: %3 = getelementptr i8, ptr %a, i8 %2
; WRONG-NEXT: %4 = extractelement <4 x i8> %1, i32 1
; WRONG-NEXT: %5 = getelementptr i8, ptr %a, i8 %4
; WRONG-NEXT: %6 = extractelement <4 x i8> %1, i32 2
; WRONG-NEXT: %7 = getelementptr i8, ptr %a, i8 %6
; WRONG-NEXT: %8 = extractelement <4 x i8> %1, i32 3
; WRONG-NEXT: %9 = getelementptr i8, ptr %a, i8 %8
; WRONG-NEXT: store i8 0, ptr %3, align 1
; WRONG-NEXT: store i8 0, ptr %5, align 1
; WRONG-NEXT: store i8 0, ptr %7, align 1
; WRONG-NEXT: store i8 0, ptr %9, align 1
; WRONG-NEXT: %index.next = add nuw i32 %index, 4
; WRONG-NEXT: %vec.ind.next = add nuw <4 x i8> %vec.ind, splat (i8 -4)
; WRONG-NEXT: %10 = icmp eq i32 %index.next, 256
; WRONG-NEXT: br i1 %10, label %middle.block, label %vector.body, !llvm.loop !{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: middle.block:{{.*}}
; WRONG-NEXT: br label %bb2
; WRONG-EMPTY:
; WRONG-NEXT: bb2:{{.*}}
; WRONG-NEXT: ret void
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: !{{[0-9]+}} = distinct !{!{{[0-9]+}}, !{{[0-9]+}}, !{{[0-9]+}}}
; WRONG-NEXT: !{{[0-9]+}} = !{!"llvm.loop.isvectorized", i32 1}
; WRONG-NEXT: !{{[0-9]+}} = !{!"llvm.loop.unroll.runtime.disable"}
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "loop-vectorize"}, "verdict": "miscompile", "blame": "llvm", "signature": "loop-vectorize: unjustified nuw on add", "llvm": "22.1.0", "status": "open", "note": "A widened induction keeps the flags of the scalar one's increment: one that falls by 'sub nuw' adds multiples of the negated step."}

define void @f(ptr %a) {
entry:
  br label %bb1

bb1:
  %v1 = phi i8 [ -1, %entry ], [ %v3, %bb1 ]
  %v2 = phi i8 [ 0, %entry ], [ %v3, %bb1 ]
  %v3 = sub nuw i8 %v1, 1
  %v4 = getelementptr i8, ptr %a, i8 %v2
  %v5 = icmp ne i8 %v1, 0
  store i8 0, ptr %v4
  br i1 %v5, label %bb1, label %bb2

bb2:
  ret void
}
