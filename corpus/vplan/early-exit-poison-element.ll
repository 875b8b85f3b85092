; RUN: opt -passes=loop-vectorize -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define i8 @f(ptr dereferenceable(128) %a37) #{{[0-9]+}} {
; WRONG-NEXT: entry:
; WRONG-NEXT: %0 = call i32 @llvm.vscale.i32()
; WRONG-NEXT: %1 = shl nuw i32 %0, 1
; WRONG-NEXT: %umax = call i32 @llvm.umax.i32(i32 %1, i32 5)
; WRONG-NEXT: %min.iters.check = icmp ult i32 6, %umax
; WRONG-NEXT: br i1 %min.iters.check, label %scalar.ph, label %vector.ph
; WRONG-EMPTY:
; WRONG-NEXT: vector.ph:{{.*}}
; WRONG-NEXT: %2 = call i32 @llvm.vscale.i32()
; WRONG-NEXT: %3 = shl nuw i32 %2, 1
; WRONG-NEXT: %n.mod.vf = urem i32 6, %3
; WRONG-NEXT: %n.vec = sub i32 6, %n.mod.vf
; WRONG-NEXT: %.cast = trunc i32 %n.vec to i8
; WRONG-NEXT: %4 = mul i8 %.cast, 2
; WRONG-NEXT: %5 = call <vscale x 2 x i8> @llvm.stepvector.nxv2i8()
; WRONG-NEXT: %6 = mul nsw <vscale x 2 x i8> %5, splat (i8 2)
; WRONG-NEXT: %7 = trunc i32 %3 to i8
; WRONG-NEXT: %8 = shl nsw i8 %7, 1
; WRONG-NEXT: %broadcast.splatinsert = insertelement <vscale x 2 x i8> poison, i8 %8, i64 0
; WRONG-NEXT: %broadcast.splat = shufflevector <vscale x 2 x i8> %broadcast.splatinsert, <vscale x 2 x i8> poison, <vscale x 2 x i32> zeroinitializer
; WRONG-NEXT: br label %vector.body
; WRONG-EMPTY:
; WRONG-NEXT: vector.body:{{.*}}
; WRONG-NEXT: %index = phi i32 [ 0, %vector.ph ], [ %index.next, %vector.body ]
; WRONG-NEXT: %vec.ind = phi <vscale x 2 x i8> [ %6, %vector.ph ], [ %vec.ind.next, %vector.body ]
; WRONG-NEXT: %9 = zext <vscale x 2 x i8> %vec.ind to <vscale x 2 x i64>
; WRONG-NEXT: %10 = shl <vscale x 2 x i64> %9, splat (i64 2)
; WRONG-NEXT: %11 = getelementptr i16, ptr %a37, <vscale x 2 x i64> %10
; WRONG-NEXT: %wide.masked.gather = call <vscale x 2 x i8> @llvm.masked.gather.nxv2i8.nxv2p0(<vscale x 2 x ptr> align 1 %11, <vscale x 2 x i1> splat (i1 true), <vscale x 2 x i8> poison)
; WRONG-NEXT: %12 = icmp ne <vscale x 2 x i8> %wide.masked.gather, zeroinitializer
; WRONG-NEXT: %index.next = add nuw i32 %index, %3
; WRONG-NEXT: %13 = freeze <vscale x 2 x i1> %12
; WRONG-NEXT: %14 = call i1 @llvm.vector.reduce.or.nxv2i1(<vscale x 2 x i1> %13)
; WRONG-NEXT: %15 = icmp eq i32 %index.next, %n.vec
; WRONG-NEXT: %vec.ind.next = add nsw <vscale x 2 x i8> %vec.ind, %broadcast.splat
; WRONG-NEXT: %16 = or i1 %14, %15
; WRONG-NEXT: br i1 %16, label %middle.split, label %vector.body, !llvm.loop !{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: middle.split:{{.*}}
; WRONG-NEXT: br i1 %14, label %vector.early.exit, label %middle.block
; WRONG-EMPTY:
; WRONG-NEXT: middle.block:{{.*}}
; WRONG-NEXT: %cmp.n = icmp eq i32 6, %n.vec
; WRONG-NEXT: br i1 %cmp.n, label %exit35, label %scalar.ph
; WRONG-EMPTY:
; WRONG-NEXT: vector.early.exit:{{.*}}
; WRONG-NEXT: %first.active.lane = call i64 @llvm.experimental.cttz.elts.i64.nxv2i1(<vscale x 2 x i1> %12, i1 false)
; WRONG-NEXT: %17 = call i64 @llvm.vscale.i64()
; WRONG-NEXT: %18 = mul nuw i64 %17, 2
; WRONG-NEXT: %19 = mul i64 %18, 0
; WRONG-NEXT: %20 = extractelement <vscale x 2 x i8> %wide.masked.gather, i64 %first.active.lane
; WRONG-NEXT: br label %exit35
; WRONG-EMPTY:
; WRONG-NEXT: scalar.ph:{{.*}}
; WRONG-NEXT: %bc.resume.val = phi i8 [ %4, %middle.block ], [ 0, %entry ]
; WRONG-NEXT: br label %loop39
; WRONG-EMPTY:
; WRONG-NEXT: loop39:{{.*}}
; WRONG-NEXT: %i36 = phi i8 [ %bc.resume.val, %scalar.ph ], [ %v60, %stay57 ]
; WRONG-NEXT: %v42 = zext i8 %i36 to i64
; WRONG-NEXT: %v43 = mul i64 %v42, 4
; WRONG-NEXT: %v45 = getelementptr i16, ptr %a37, i64 %v43
; WRONG-NEXT: %v46 = load i8, ptr %v45, align 1
; WRONG-NEXT: %v56 = icmp eq i8 %v46, 0
; WRONG-NEXT: br i1 %v56, label %stay57, label %exit35
; WRONG-EMPTY:
; WRONG-NEXT: stay57:{{.*}}
; WRONG-NEXT: %v60 = add nsw i8 %i36, 2
; WRONG-NEXT: %v63 = icmp ult i8 %v60, 11
; WRONG-NEXT: br i1 %v63, label %loop39, label %exit35, !llvm.loop !{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: exit35:{{.*}}
; WRONG-NEXT: %v65 = phi i8 [ 0, %stay57 ], [ %v46, %loop39 ], [ 0, %middle.block ], [ %20, %vector.early.exit ]
; WRONG-NEXT: ret i8 %v65
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "vplan", "verdict": "miscompile", "blame": "llvm", "signature": "loop-vectorize: new poison, in a loop with an early exit", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/issues/223643", "note": "The lane that leaves is found by cttz.elts on a condition that is not frozen, whose lanes past the exit may be poison."}

target triple = "riscv64-unknown-linux-gnu"

define i8 @f(ptr dereferenceable(128) %a37) #0 {
entry:
  br label %loop39

loop39:
  %i36 = phi i8 [ 0, %entry ], [ %v60, %stay57 ]
  %v42 = zext i8 %i36 to i64
  %v43 = mul i64 %v42, 4
  %v45 = getelementptr i16, ptr %a37, i64 %v43
  %v46 = load i8, ptr %v45, align 1
  %v56 = icmp eq i8 %v46, 0
  br i1 %v56, label %stay57, label %exit35

stay57:
  %v60 = add nsw i8 %i36, 2
  %v63 = icmp ult i8 %v60, 11
  br i1 %v63, label %loop39, label %exit35

exit35:
  %v65 = phi i8 [ 0, %stay57 ], [ %v46, %loop39 ]
  ret i8 %v65
}

attributes #0 = { "target-features"="+v" }
