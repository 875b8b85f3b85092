; RUN: opt -passes=loop-vectorize -mtriple=x86_64-unknown-linux-gnu -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define void @f(ptr %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: br label %vector.ph
; WRONG-EMPTY:
; WRONG-NEXT: vector.ph:{{.*}}
; WRONG-NEXT: %0 = getelementptr i8, ptr %a, i64 1
; WRONG-NEXT: %broadcast.splatinsert = insertelement <2 x ptr> poison, ptr %0, i64 0
; WRONG-NEXT: %broadcast.splat = shufflevector <2 x ptr> %broadcast.splatinsert, <2 x ptr> poison, <2 x i32> zeroinitializer
; WRONG-NEXT: %vector.recur.init = insertelement <2 x ptr> poison, ptr %a, i32 1
; WRONG-NEXT: br label %vector.body
; WRONG-EMPTY:
; WRONG-NEXT: vector.body:{{.*}}
; WRONG-NEXT: %index = phi i32 [ 0, %vector.ph ], [ %index.next, %vector.body ]
; WRONG-NEXT: %vector.recur = phi <2 x ptr> [ %vector.recur.init, %vector.ph ], [ %broadcast.splat, %vector.body ]
; WRONG-NEXT: %.cast = sitofp i32 %index to float
; WRONG-NEXT: %1 = fmul fast float 0xFFF0000000000000, %.cast
; WRONG-NEXT: %offset.idx = fadd fast float 0.000000e+00, %1
; WRONG-NEXT: %2 = fadd fast float %offset.idx, 0x7FF8000000000000
; WRONG-NEXT: %3 = fadd fast float %offset.idx, 0xFFF0000000000000
; WRONG-NEXT: %4 = shufflevector <2 x ptr> %vector.recur, <2 x ptr> %broadcast.splat, <2 x i32> <i32 1, i32 2>
; WRONG-NEXT: %5 = extractelement <2 x ptr> %4, i32 0
; WRONG-NEXT: store float %2, ptr %5, align 1
; WRONG-NEXT: %6 = extractelement <2 x ptr> %4, i32 1
; WRONG-NEXT: store float %3, ptr %6, align 1
; WRONG-NEXT: %index.next = add nuw i32 %index, 2
; WRONG-NEXT: %7 = icmp eq i32 %index.next, 256
; WRONG-NEXT: br i1 %7, label %middle.block, label %vector.body, !llvm.loop !{{[0-9]+}}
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
; difftest: {"format": 1, "target": "vplan", "settings": {"effort": "quick"}, "verdict": "miscompile", "blame": "llvm", "signature": "loop-vectorize: unjustified nnan or ninf on a float induction", "llvm": "22.1.0", "status": "open", "note": "An induction's first value is computed as start + 0 * step: with ninf, an infinite step spoils an iteration that never used it."}

define void @f(ptr %a) {
entry:
  br label %bb1

bb1:
  %v1 = phi float [ 0.000000e+00, %entry ], [ %v4, %bb1 ]
  %v2 = phi i8 [ 0, %entry ], [ %v5, %bb1 ]
  %v3 = phi ptr [ %a, %entry ], [ %v6, %bb1 ]
  %v4 = fadd fast float %v1, 0xFFF0000000000000
  %v5 = add i8 %v2, 1
  %v6 = getelementptr i8, ptr %a, i64 1
  %v7 = icmp eq i8 %v5, 0
  store float %v1, ptr %v3, align 1
  br i1 %v7, label %bb2, label %bb1, !llvm.loop !0

bb2:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.vectorize.enable", i1 true}
