; RUN: opt -passes=loop-vectorize -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define i16 @f() #{{[0-9]+}} {
; WRONG-NEXT: entry:
; WRONG-NEXT: br label %vector.ph
; WRONG-EMPTY:
; WRONG-NEXT: vector.ph:{{.*}}
; WRONG-NEXT: %0 = call <vscale x 4 x i8> @llvm.stepvector.nxv4i8()
; WRONG-NEXT: %1 = mul nuw <vscale x 4 x i8> %0, splat (i8 -1)
; WRONG-NEXT: %induction = add nuw <vscale x 4 x i8> splat (i8 5), %1
; WRONG-NEXT: br label %vector.body
; WRONG-EMPTY:
; WRONG-NEXT: vector.body:{{.*}}
; WRONG-NEXT: %vec.ind = phi <vscale x 4 x i8> [ %induction, %vector.ph ], [ %vec.ind.next, %vector.body ]
; WRONG-NEXT: %avl = phi i32 [ 6, %vector.ph ], [ %avl.next, %vector.body ]
; WRONG-NEXT: %2 = call i32 @llvm.experimental.get.vector.length.i32(i32 %avl, i32 4, i1 true)
; WRONG-NEXT: %3 = trunc i32 %2 to i8
; WRONG-NEXT: %4 = mul nuw i8 -1, %3
; WRONG-NEXT: %broadcast.splatinsert = insertelement <vscale x 4 x i8> poison, i8 %4, i64 0
; WRONG-NEXT: %broadcast.splat = shufflevector <vscale x 4 x i8> %broadcast.splatinsert, <vscale x 4 x i8> poison, <vscale x 4 x i32> zeroinitializer
; WRONG-NEXT: %5 = zext <vscale x 4 x i8> %vec.ind to <vscale x 4 x i16>
; WRONG-NEXT: %avl.next = sub nuw i32 %avl, %2
; WRONG-NEXT: %vec.ind.next = add nuw <vscale x 4 x i8> %vec.ind, %broadcast.splat
; WRONG-NEXT: %6 = icmp eq i32 %avl.next, 0
; WRONG-NEXT: br i1 %6, label %middle.block, label %vector.body, !llvm.loop !{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: middle.block:{{.*}}
; WRONG-NEXT: %7 = zext i32 %2 to i64
; WRONG-NEXT: %8 = sub i64 %7, 1
; WRONG-NEXT: %9 = call i64 @llvm.vscale.i64()
; WRONG-NEXT: %10 = mul nuw i64 %9, 4
; WRONG-NEXT: %11 = mul i64 %10, 0
; WRONG-NEXT: %12 = extractelement <vscale x 4 x i16> %5, i64 %8
; WRONG-NEXT: br label %bb2
; WRONG-EMPTY:
; WRONG-NEXT: bb2:{{.*}}
; WRONG-NEXT: ret i16 %12
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: ; Function Attrs: nocallback nofree nosync nounwind willreturn memory(none)
; WRONG-NEXT: declare <vscale x 4 x i8> @llvm.stepvector.nxv4i8() #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: ; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
; WRONG-NEXT: declare i32 @llvm.experimental.get.vector.length.i32(i32, i32 immarg, i1 immarg) #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: ; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
; WRONG-NEXT: declare i64 @llvm.vscale.i64() #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { "target-features"="+v" }
; WRONG-NEXT: attributes #{{[0-9]+}} = { nocallback nofree nosync nounwind willreturn memory(none) }
; WRONG-NEXT: attributes #{{[0-9]+}} = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
; WRONG-EMPTY:
; WRONG-NEXT: !{{[0-9]+}} = distinct !{!{{[0-9]+}}, !{{[0-9]+}}, !{{[0-9]+}}}
; WRONG-NEXT: !{{[0-9]+}} = !{!"llvm.loop.isvectorized", i32 1}
; WRONG-NEXT: !{{[0-9]+}} = !{!"llvm.loop.unroll.runtime.disable"}
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "loop-vectorize"}, "verdict": "miscompile", "blame": "llvm", "signature": "loop-vectorize: unjustified nuw", "llvm": "22.1.0", "status": "open", "note": "A widened induction keeps the flags of the scalar one's increment: one that falls by 'sub nuw' adds multiples of the negated step."}

target triple = "riscv64-unknown-linux-gnu"

define i16 @f() #0 {
entry:
  br label %bb1

bb1:
  %v1 = phi i8 [ 0, %entry ], [ %v3, %bb1 ]
  %v2 = phi i8 [ 5, %entry ], [ %v4, %bb1 ]
  %v3 = add i8 %v1, 1
  %v4 = sub nuw i8 %v2, 1
  %v5 = icmp eq i8 %v1, 5
  %v6 = zext i8 %v2 to i16
  br i1 %v5, label %bb2, label %bb1

bb2:
  ret i16 %v6
}

attributes #0 = { "target-features"="+v" }
