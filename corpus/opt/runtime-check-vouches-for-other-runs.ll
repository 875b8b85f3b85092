; RUN: opt -force-vector-width=4 -passes=loop-vectorize -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define void @f(ptr %dst, ptr %src, i32 %o, i64 %0, i64 %1, i64 %2) {
; WRONG-NEXT: entry:
; WRONG-NEXT: %wide.trip.count68 = zext i32 3 to i64
; WRONG-NEXT: %wide.trip.count = zext i32 %o to i64
; WRONG-NEXT: %3 = mul i64 %2, %1
; WRONG-NEXT: %4 = shl i64 %3, 2
; WRONG-NEXT: %5 = shl i64 %0, 2
; WRONG-NEXT: %6 = shl nuw nsw i64 %wide.trip.count, 2
; WRONG-NEXT: %7 = add i64 %5, %6
; WRONG-NEXT: %8 = add i64 %7, -4
; WRONG-NEXT: %9 = mul i64 %1, %0
; WRONG-NEXT: %10 = shl i64 %9, 2
; WRONG-NEXT: br label %outer.outer.loop
; WRONG-EMPTY:
; WRONG-NEXT: outer.outer.loop:{{.*}}
; WRONG-NEXT: %outer.outer.iv = phi i64 [ 0, %entry ], [ %outer.outer.iv.next, %outer.loop.end ]
; WRONG-NEXT: %11 = mul i64 %4, %outer.outer.iv
; WRONG-NEXT: %scevgep = getelementptr i8, ptr %dst, i64 %11
; WRONG-NEXT: %12 = add i64 %8, %11
; WRONG-NEXT: %scevgep1 = getelementptr i8, ptr %dst, i64 %12
; WRONG-NEXT: %13 = mul i64 %10, %outer.outer.iv
; WRONG-NEXT: %scevgep2 = getelementptr i8, ptr %src, i64 %13
; WRONG-NEXT: %14 = add i64 %13, 4
; WRONG-NEXT: %scevgep3 = getelementptr i8, ptr %src, i64 %14
; WRONG-NEXT: %15 = mul i64 %outer.outer.iv, %1
; WRONG-NEXT: %16 = mul i64 %15, %0
; WRONG-NEXT: %17 = mul i64 %15, %2
; WRONG-NEXT: br label %outer.loop
; WRONG-EMPTY:
; WRONG-NEXT: outer.loop:{{.*}}
; WRONG-NEXT: %outer.iv = phi i64 [ %outer.iv.next, %inner.loop.end ], [ 0, %outer.outer.loop ]
; WRONG-NEXT: %18 = add i64 %outer.iv, %17
; WRONG-NEXT: %min.iters.check = icmp ult i64 %wide.trip.count, 4
; WRONG-NEXT: br i1 %min.iters.check, label %scalar.ph, label %vector.memcheck
; WRONG-EMPTY:
; WRONG-NEXT: vector.memcheck:{{.*}}
; WRONG-NEXT: %bound0 = icmp ult ptr %scevgep, %scevgep3
; WRONG-NEXT: %bound1 = icmp ult ptr %scevgep2, %scevgep1
; WRONG-NEXT: %found.conflict = and i1 %bound0, %bound1
; WRONG-NEXT: br i1 %found.conflict, label %scalar.ph, label %vector.ph
; WRONG-EMPTY:
; WRONG-NEXT: vector.ph:{{.*}}
; WRONG-NEXT: %n.mod.vf = urem i64 %wide.trip.count, 4
; WRONG-NEXT: %n.vec = sub i64 %wide.trip.count, %n.mod.vf
; WRONG-NEXT: %19 = getelementptr i32, ptr %src, i64 %16
; WRONG-NEXT: br label %vector.body
; WRONG-EMPTY:
; WRONG-NEXT: vector.body:{{.*}}
; WRONG-NEXT: %index = phi i64 [ 0, %vector.ph ], [ %index.next, %vector.body ]
; WRONG-NEXT: %20 = load i32, ptr %19, align 1, !alias.scope !{{[0-9]+}}
; WRONG-NEXT: %broadcast.splatinsert = insertelement <4 x i32> poison, i32 %20, i64 0
; WRONG-NEXT: %broadcast.splat = shufflevector <4 x i32> %broadcast.splatinsert, <4 x i32> poison, <4 x i32> zeroinitializer
; WRONG-NEXT: %21 = add i64 %18, %index
; WRONG-NEXT: %22 = getelementptr i32, ptr %dst, i64 %21
; WRONG-NEXT: store <4 x i32> %broadcast.splat, ptr %22, align 1, !alias.scope !{{[0-9]+}}, !noalias !{{[0-9]+}}
; WRONG-NEXT: %index.next = add nuw i64 %index, 4
; WRONG-NEXT: %23 = icmp eq i64 %index.next, %n.vec
; WRONG-NEXT: br i1 %23, label %middle.block, label %vector.body, !llvm.loop !{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: middle.block:{{.*}}
; WRONG-NEXT: %cmp.n = icmp eq i64 %wide.trip.count, %n.vec
; WRONG-NEXT: br i1 %cmp.n, label %inner.loop.end, label %scalar.ph
; WRONG-EMPTY:
; WRONG-NEXT: scalar.ph:{{.*}}
; WRONG-NEXT: %bc.resume.val = phi i64 [ %n.vec, %middle.block ], [ 0, %outer.loop ], [ 0, %vector.memcheck ]
; WRONG-NEXT: br label %inner.loop
; WRONG-EMPTY:
; WRONG-NEXT: inner.loop:{{.*}}
; WRONG-NEXT: %inner.iv = phi i64 [ %inner.iv.next, %inner.loop ], [ %bc.resume.val, %scalar.ph ]
; WRONG-NEXT: %arrayidx.us.us.us = getelementptr i32, ptr %src, i64 %16
; WRONG-NEXT: %24 = load i32, ptr %arrayidx.us.us.us, align 1
; WRONG-NEXT: %25 = add i64 %18, %inner.iv
; WRONG-NEXT: %arrayidx17.us.us.us = getelementptr i32, ptr %dst, i64 %25
; WRONG-NEXT: store i32 %24, ptr %arrayidx17.us.us.us, align 1
; WRONG-NEXT: %inner.iv.next = add i64 %inner.iv, 1
; WRONG-NEXT: %exitcond.not = icmp eq i64 %inner.iv.next, %wide.trip.count
; WRONG-NEXT: br i1 %exitcond.not, label %inner.loop.end, label %inner.loop, !llvm.loop !{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: inner.loop.end:{{.*}}
; WRONG-NEXT: %outer.iv.next = add i64 %outer.iv, 1
; WRONG-NEXT: %exit.outer = icmp eq i64 %outer.iv.next, %0
; WRONG-NEXT: br i1 %exit.outer, label %outer.loop.end, label %outer.loop
; WRONG-EMPTY:
; WRONG-NEXT: outer.loop.end:{{.*}}
; WRONG-NEXT: %outer.outer.iv.next = add i64 %outer.outer.iv, 1
; WRONG-NEXT: %exit.outer.outer = icmp eq i64 %outer.outer.iv.next, %wide.trip.count68
; WRONG-NEXT: br i1 %exit.outer.outer, label %exit, label %outer.outer.loop
; WRONG-EMPTY:
; WRONG-NEXT: exit:{{.*}}
; WRONG-NEXT: ret void
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "opt", "llvm_options": ["-force-vector-width=4"], "settings": {"passes": "loop-vectorize", "effort": "quick"}, "verdict": "miscompile", "blame": "llvm", "signature": "loop-vectorize: unjustified !alias.scope on load", "llvm": "22.1.0", "status": "open", "note": "The alias scopes that a runtime check justifies are not declared, so they also speak of other runs of the loop, which were checked apart.", "triage": {"harm": "poison", "confirmed": "LangRef, 'llvm.experimental.noalias.scope.decl' Intrinsic: without it a scope holds for the whole call, and one run stores what the next loads", "from_c": "No program is known: it needs a later pass to use the scopes across runs of the loop, and none was tried", "found": "campaign", "tracker": "none found"}}

define void @f(ptr %dst, ptr %src, i32 %o, i64 %0, i64 %1, i64 %2) {
entry:
  %wide.trip.count68 = zext i32 3 to i64
  %wide.trip.count = zext i32 %o to i64
  br label %outer.outer.loop

outer.outer.loop:
  %outer.outer.iv = phi i64 [ 0, %entry ], [ %outer.outer.iv.next, %outer.loop.end ]
  %3 = mul i64 %outer.outer.iv, %1
  %4 = mul i64 %3, %0
  %5 = mul i64 %3, %2
  br label %outer.loop

outer.loop:
  %outer.iv = phi i64 [ %outer.iv.next, %inner.loop.end ], [ 0, %outer.outer.loop ]
  %6 = add i64 %outer.iv, %5
  br label %inner.loop

inner.loop:
  %inner.iv = phi i64 [ %inner.iv.next, %inner.loop ], [ 0, %outer.loop ]
  %arrayidx.us.us.us = getelementptr i32, ptr %src, i64 %4
  %7 = load i32, ptr %arrayidx.us.us.us, align 1
  %8 = add i64 %6, %inner.iv
  %arrayidx17.us.us.us = getelementptr i32, ptr %dst, i64 %8
  store i32 %7, ptr %arrayidx17.us.us.us, align 1
  %inner.iv.next = add i64 %inner.iv, 1
  %exitcond.not = icmp eq i64 %inner.iv.next, %wide.trip.count
  br i1 %exitcond.not, label %inner.loop.end, label %inner.loop

inner.loop.end:
  %outer.iv.next = add i64 %outer.iv, 1
  %exit.outer = icmp eq i64 %outer.iv.next, %0
  br i1 %exit.outer, label %outer.loop.end, label %outer.loop

outer.loop.end:
  %outer.outer.iv.next = add i64 %outer.outer.iv, 1
  %exit.outer.outer = icmp eq i64 %outer.outer.iv.next, %wide.trip.count68
  br i1 %exit.outer.outer, label %exit, label %outer.outer.loop

exit:
  ret void
}
