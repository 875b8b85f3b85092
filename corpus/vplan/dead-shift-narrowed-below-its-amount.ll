; RUN: opt -passes=loop-vectorize -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define void @f(ptr %a, ptr %b) {
; WRONG-NEXT: iter.check:
; WRONG-NEXT: %a4 = ptrtoint ptr %a to i64
; WRONG-NEXT: %b3 = ptrtoint ptr %b to i64
; WRONG-NEXT: %a2 = ptrtoint ptr %a to i64
; WRONG-NEXT: %b1 = ptrtoint ptr %b to i64
; WRONG-NEXT: %0 = trunc i64 %b3 to i32
; WRONG-NEXT: %1 = add i32 %0, 1
; WRONG-NEXT: %2 = trunc i64 %a4 to i32
; WRONG-NEXT: %3 = sub i32 %1, %2
; WRONG-NEXT: %min.iters.check = icmp ult i32 %3, 4
; WRONG-NEXT: br i1 %min.iters.check, label %vec.epilog.scalar.ph, label %vector.scevcheck
; WRONG-EMPTY:
; WRONG-NEXT: vector.scevcheck:{{.*}}
; WRONG-NEXT: %4 = sub i64 %b1, %a2
; WRONG-NEXT: %5 = trunc i64 %4 to i8
; WRONG-NEXT: %6 = icmp slt i8 %5, 0
; WRONG-NEXT: %7 = icmp ugt i64 %4, 255
; WRONG-NEXT: %8 = or i1 %6, %7
; WRONG-NEXT: br i1 %8, label %vec.epilog.scalar.ph, label %vector.main.loop.iter.check
; WRONG-EMPTY:
; WRONG-NEXT: vector.main.loop.iter.check:{{.*}}
; WRONG-NEXT: %min.iters.check5 = icmp ult i32 %3, 32
; WRONG-NEXT: br i1 %min.iters.check5, label %vec.epilog.ph, label %vector.ph
; WRONG-EMPTY:
; WRONG-NEXT: vector.ph:{{.*}}
; WRONG-NEXT: %n.mod.vf = urem i32 %3, 32
; WRONG-NEXT: %n.vec = sub i32 %3, %n.mod.vf
; WRONG-NEXT: %9 = trunc i32 %n.vec to i8
; WRONG-NEXT: br label %vector.body
; WRONG-EMPTY:
; WRONG-NEXT: vector.body:{{.*}}
; WRONG-NEXT: %index = phi i32 [ 0, %vector.ph ], [ %index.next, %vector.body ]
; WRONG-NEXT: %vec.ind = phi <16 x i8> [ <i8 0, i8 1, i8 2, i8 3, i8 4, i8 5, i8 6, i8 7, i8 8, i8 9, i8 10, i8 11, i8 12, i8 13, i8 14, i8 15>, %vector.ph ], [ %vec.ind.next, %vector.body ]
; WRONG-NEXT: %step.add = add <16 x i8> %vec.ind, splat (i8 16)
; WRONG-NEXT: %10 = trunc i32 %index to i8
; WRONG-NEXT: %11 = getelementptr i8, ptr %a, i8 %10
; WRONG-NEXT: %12 = lshr <16 x i8> zeroinitializer, %vec.ind
; WRONG-NEXT: %13 = lshr <16 x i8> zeroinitializer, %step.add
; WRONG-NEXT: %14 = zext <16 x i8> %12 to <16 x i16>
; WRONG-NEXT: %15 = zext <16 x i8> %13 to <16 x i16>
; WRONG-NEXT: %16 = shl <16 x i16> %14, splat (i16 8)
; WRONG-NEXT: %17 = shl <16 x i16> %15, splat (i16 8)
; WRONG-NEXT: %18 = trunc <16 x i16> %16 to <16 x i8>
; WRONG-NEXT: %19 = trunc <16 x i16> %17 to <16 x i8>
; WRONG-NEXT: %20 = getelementptr i8, ptr %11, i64 16
; WRONG-NEXT: store <16 x i8> %18, ptr %11, align 1
; WRONG-NEXT: store <16 x i8> %19, ptr %20, align 1
; WRONG-NEXT: %index.next = add nuw i32 %index, 32
; WRONG-NEXT: %vec.ind.next = add <16 x i8> %step.add, splat (i8 16)
; WRONG-NEXT: %21 = icmp eq i32 %index.next, %n.vec
; WRONG-NEXT: br i1 %21, label %middle.block, label %vector.body, !llvm.loop !{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: middle.block:{{.*}}
; WRONG-NEXT: %cmp.n = icmp eq i32 %3, %n.vec
; WRONG-NEXT: br i1 %cmp.n, label %bb2, label %vec.epilog.iter.check
; WRONG-EMPTY:
; WRONG-NEXT: vec.epilog.iter.check:{{.*}}
; WRONG-NEXT: %ind.end = trunc i32 %n.vec to i8
; WRONG-NEXT: %min.epilog.iters.check = icmp ult i32 %n.mod.vf, 4
; WRONG-NEXT: br i1 %min.epilog.iters.check, label %vec.epilog.scalar.ph, label %vec.epilog.ph, !prof !{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: vec.epilog.ph:{{.*}}
; WRONG-NEXT: %vec.epilog.resume.val = phi i32 [ %n.vec, %vec.epilog.iter.check ], [ 0, %vector.main.loop.iter.check ]
; WRONG-NEXT: %bc.resume.val = phi i8 [ %9, %vec.epilog.iter.check ], [ 0, %vector.main.loop.iter.check ]
; WRONG-NEXT: %n.mod.vf6 = urem i32 %3, 4
; WRONG-NEXT: %n.vec7 = sub i32 %3, %n.mod.vf6
; WRONG-NEXT: %22 = trunc i32 %n.vec7 to i8
; WRONG-NEXT: %broadcast.splatinsert = insertelement <4 x i8> poison, i8 %bc.resume.val, i64 0
; WRONG-NEXT: %broadcast.splat = shufflevector <4 x i8> %broadcast.splatinsert, <4 x i8> poison, <4 x i32> zeroinitializer
; WRONG-NEXT: %induction = add <4 x i8> %broadcast.splat, <i8 0, i8 1, i8 2, i8 3>
; WRONG-NEXT: br label %vec.epilog.vector.body
; WRONG-EMPTY:
; WRONG-NEXT: vec.epilog.vector.body:{{.*}}
; WRONG-NEXT: %index8 = phi i32 [ %vec.epilog.resume.val, %vec.epilog.ph ], [ %index.next10, %vec.epilog.vector.body ]
; WRONG-NEXT: %vec.ind9 = phi <4 x i8> [ %induction, %vec.epilog.ph ], [ %vec.ind.next11, %vec.epilog.vector.body ]
; WRONG-NEXT: %offset.idx = trunc i32 %index8 to i8
; WRONG-NEXT: %23 = getelementptr i8, ptr %a, i8 %offset.idx
; WRONG-NEXT: %24 = lshr <4 x i8> zeroinitializer, %vec.ind9
; WRONG-NEXT: %25 = zext <4 x i8> %24 to <4 x i16>
; WRONG-NEXT: %26 = shl <4 x i16> %25, splat (i16 8)
; WRONG-NEXT: %27 = trunc <4 x i16> %26 to <4 x i8>
; WRONG-NEXT: store <4 x i8> %27, ptr %23, align 1
; WRONG-NEXT: %index.next10 = add nuw i32 %index8, 4
; WRONG-NEXT: %vec.ind.next11 = add <4 x i8> %vec.ind9, splat (i8 4)
; WRONG-NEXT: %28 = icmp eq i32 %index.next10, %n.vec7
; WRONG-NEXT: br i1 %28, label %vec.epilog.middle.block, label %vec.epilog.vector.body, !llvm.loop !{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: vec.epilog.middle.block:{{.*}}
; WRONG-NEXT: %cmp.n12 = icmp eq i32 %3, %n.vec7
; WRONG-NEXT: br i1 %cmp.n12, label %bb2, label %vec.epilog.scalar.ph
; WRONG-EMPTY:
; WRONG-NEXT: vec.epilog.scalar.ph:{{.*}}
; WRONG-NEXT: %bc.resume.val13 = phi i8 [ %22, %vec.epilog.middle.block ], [ %ind.end, %vec.epilog.iter.check ], [ 0, %vector.scevcheck ], [ 0, %iter.check ]
; WRONG-NEXT: br label %bb1
; WRONG-EMPTY:
; WRONG-NEXT: bb1:{{.*}}
; WRONG-NEXT: %v1 = phi i8 [ %bc.resume.val13, %vec.epilog.scalar.ph ], [ %v3, %bb1 ]
; WRONG-NEXT: %v2 = getelementptr i8, ptr %a, i8 %v1
; WRONG-NEXT: %v3 = add i8 %v1, 1
; WRONG-NEXT: %v4 = icmp eq ptr %v2, %b
; WRONG-NEXT: %v5 = zext i8 %v1 to i16
; WRONG-NEXT: %v6 = lshr i16 0, %v5
; WRONG-NEXT: %v7 = shl i16 %v6, 8
; WRONG-NEXT: %v8 = trunc i16 %v7 to i8
; WRONG-NEXT: store i8 %v8, ptr %v2, align 1
; WRONG-NEXT: br i1 %v4, label %bb2, label %bb1, !llvm.loop !{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: bb2:{{.*}}
; WRONG-NEXT: ret void
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "vplan", "settings": {"effort": "quick"}, "verdict": "miscompile", "blame": "llvm", "signature": "loop-vectorize: new poison, in a loop with an induction, shift", "llvm": "22.1.0", "status": "open", "note": "A shift of which no bit is demanded is narrowed below its amount, and its poison reaches the bits that are.", "triage": {"harm": "poison", "confirmed": "LangRef, 'lshr' Instruction: an amount of 8 is poison for i8, and was not for i16", "from_c": "Not reached: instcombine removes a value of which no bit is demanded before the vectorizer runs", "found": "campaign", "tracker": "none found"}}

target triple = "aarch64-unknown-linux-gnu"

define void @f(ptr %a, ptr %b) {
entry:
  br label %bb1

bb1:
  %v1 = phi i8 [ 0, %entry ], [ %v3, %bb1 ]
  %v2 = getelementptr i8, ptr %a, i8 %v1
  %v3 = add i8 %v1, 1
  %v4 = icmp eq ptr %v2, %b
  %v5 = zext i8 %v1 to i16
  %v6 = lshr i16 0, %v5
  %v7 = shl i16 %v6, 8
  %v8 = trunc i16 %v7 to i8
  store i8 %v8, ptr %v2, align 1
  br i1 %v4, label %bb2, label %bb1

bb2:
  ret void
}
