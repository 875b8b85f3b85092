; RUN: opt -passes=loop-vectorize -mtriple=x86_64-unknown-linux-gnu -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define i8 @f() {
; WRONG-NEXT: iter.check:
; WRONG-NEXT: br i1 false, label %vec.epilog.scalar.ph, label %vector.main.loop.iter.check
; WRONG-EMPTY:
; WRONG-NEXT: vector.main.loop.iter.check:{{.*}}
; WRONG-NEXT: br i1 true, label %vec.epilog.ph, label %vector.ph
; WRONG-EMPTY:
; WRONG-NEXT: vector.ph:{{.*}}
; WRONG-NEXT: br label %vector.body
; WRONG-EMPTY:
; WRONG-NEXT: vector.body:{{.*}}
; WRONG-NEXT: %vec.ind = phi <16 x i8> [ <i8 1, i8 2, i8 3, i8 4, i8 5, i8 6, i8 7, i8 8, i8 9, i8 10, i8 11, i8 12, i8 13, i8 14, i8 15, i8 16>, %vector.ph ], [ %vec.ind.next, %vector.body ]
; WRONG-NEXT: %vec.phi = phi <16 x i1> [ zeroinitializer, %vector.ph ], [ %6, %vector.body ]
; WRONG-NEXT: %vec.phi1 = phi <16 x i1> [ zeroinitializer, %vector.ph ], [ %7, %vector.body ]
; WRONG-NEXT: %step.add = add <16 x i8> %vec.ind, splat (i8 16)
; WRONG-NEXT: %0 = sdiv exact <16 x i8> %vec.ind, splat (i8 2)
; WRONG-NEXT: %1 = sdiv exact <16 x i8> %step.add, splat (i8 2)
; WRONG-NEXT: %2 = icmp eq <16 x i8> %0, zeroinitializer
; WRONG-NEXT: %3 = icmp eq <16 x i8> %1, zeroinitializer
; WRONG-NEXT: %4 = icmp eq <16 x i1> %2, zeroinitializer
; WRONG-NEXT: %5 = icmp eq <16 x i1> %3, zeroinitializer
; WRONG-NEXT: %6 = or <16 x i1> %vec.phi, %4
; WRONG-NEXT: %7 = or <16 x i1> %vec.phi1, %5
; WRONG-NEXT: %vec.ind.next = add <16 x i8> %step.add, splat (i8 16)
; WRONG-NEXT: br i1 true, label %middle.block, label %vector.body, !llvm.loop !{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: middle.block:{{.*}}
; WRONG-NEXT: %bin.rdx = or <16 x i1> %7, %6
; WRONG-NEXT: %8 = call i1 @llvm.vector.reduce.or.v16i1(<16 x i1> %bin.rdx)
; WRONG-NEXT: %9 = freeze i1 %8
; WRONG-NEXT: %rdx.select = select i1 %9, i8 1, i8 0
; WRONG-NEXT: br i1 false, label %exit3, label %vec.epilog.iter.check
; WRONG-EMPTY:
; WRONG-NEXT: vec.epilog.iter.check:{{.*}}
; WRONG-NEXT: br i1 false, label %vec.epilog.scalar.ph, label %vec.epilog.ph, !prof !{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: vec.epilog.ph:{{.*}}
; WRONG-NEXT: %vec.epilog.resume.val = phi i32 [ 0, %vec.epilog.iter.check ], [ 0, %vector.main.loop.iter.check ]
; WRONG-NEXT: %bc.resume.val = phi i8 [ 1, %vec.epilog.iter.check ], [ 1, %vector.main.loop.iter.check ]
; WRONG-NEXT: %bc.merge.rdx = phi i8 [ %rdx.select, %vec.epilog.iter.check ], [ 0, %vector.main.loop.iter.check ]
; WRONG-NEXT: %10 = icmp ne i8 %bc.merge.rdx, 0
; WRONG-NEXT: %broadcast.splatinsert = insertelement <16 x i1> poison, i1 %10, i64 0
; WRONG-NEXT: %broadcast.splat = shufflevector <16 x i1> %broadcast.splatinsert, <16 x i1> poison, <16 x i32> zeroinitializer
; WRONG-NEXT: %broadcast.splatinsert2 = insertelement <16 x i8> poison, i8 %bc.resume.val, i64 0
; WRONG-NEXT: %broadcast.splat3 = shufflevector <16 x i8> %broadcast.splatinsert2, <16 x i8> poison, <16 x i32> zeroinitializer
; WRONG-NEXT: %induction = add <16 x i8> %broadcast.splat3, <i8 0, i8 1, i8 2, i8 3, i8 4, i8 5, i8 6, i8 7, i8 8, i8 9, i8 10, i8 11, i8 12, i8 13, i8 14, i8 15>
; WRONG-NEXT: br label %vec.epilog.vector.body
; WRONG-EMPTY:
; WRONG-NEXT: vec.epilog.vector.body:{{.*}}
; WRONG-NEXT: %vec.ind4 = phi <16 x i8> [ %induction, %vec.epilog.ph ], [ %vec.ind.next6, %vec.epilog.vector.body ]
; WRONG-NEXT: %vec.phi5 = phi <16 x i1> [ %broadcast.splat, %vec.epilog.ph ], [ %14, %vec.epilog.vector.body ]
; WRONG-NEXT: %11 = sdiv exact <16 x i8> %vec.ind4, splat (i8 2)
; WRONG-NEXT: %12 = icmp eq <16 x i8> %11, zeroinitializer
; WRONG-NEXT: %13 = icmp eq <16 x i1> %12, zeroinitializer
; WRONG-NEXT: %14 = or <16 x i1> %vec.phi5, %13
; WRONG-NEXT: %vec.ind.next6 = add <16 x i8> %vec.ind4, splat (i8 16)
; WRONG-NEXT: br i1 true, label %vec.epilog.middle.block, label %vec.epilog.vector.body, !llvm.loop !{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: vec.epilog.middle.block:{{.*}}
; WRONG-NEXT: %15 = call i1 @llvm.vector.reduce.or.v16i1(<16 x i1> %14)
; WRONG-NEXT: %16 = freeze i1 %15
; WRONG-NEXT: %rdx.select7 = select i1 %16, i8 1, i8 0
; WRONG-NEXT: br i1 true, label %exit3, label %vec.epilog.scalar.ph
; WRONG-EMPTY:
; WRONG-NEXT: vec.epilog.scalar.ph:{{.*}}
; WRONG-NEXT: %bc.resume.val8 = phi i8 [ 17, %vec.epilog.middle.block ], [ 1, %vec.epilog.iter.check ], [ 1, %iter.check ]
; WRONG-NEXT: %bc.merge.rdx9 = phi i8 [ %rdx.select7, %vec.epilog.middle.block ], [ %rdx.select, %vec.epilog.iter.check ], [ 0, %iter.check ]
; WRONG-NEXT: br label %loop2
; WRONG-EMPTY:
; WRONG-NEXT: loop2:{{.*}}
; WRONG-NEXT: %i4 = phi i8 [ %bc.resume.val8, %vec.epilog.scalar.ph ], [ %i4.next, %loop2 ]
; WRONG-NEXT: %acc30 = phi i8 [ %bc.merge.rdx9, %vec.epilog.scalar.ph ], [ %acc30.next, %loop2 ]
; WRONG-NEXT: %v20 = sdiv exact i8 %i4, 2
; WRONG-NEXT: %v23 = icmp eq i8 %v20, 0
; WRONG-NEXT: %v31 = icmp eq i1 %v23, false
; WRONG-NEXT: %acc30.next = select i1 %v31, i8 1, i8 %acc30
; WRONG-NEXT: %i4.next = add i8 %i4, 1
; WRONG-NEXT: %v32 = icmp sgt i8 %i4.next, 16
; WRONG-NEXT: br i1 %v32, label %exit3, label %loop2, !llvm.loop !{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: exit3:{{.*}}
; WRONG-NEXT: %acc30.next.lcssa = phi i8 [ %acc30.next, %loop2 ], [ %rdx.select, %middle.block ], [ %rdx.select7, %vec.epilog.middle.block ]
; WRONG-NEXT: ret i8 %acc30.next.lcssa
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "vplan", "verdict": "miscompile", "blame": "llvm", "signature": "loop-vectorize: a wrong value, in a loop with an any-of reduction", "llvm": "22.1.0", "status": "open", "note": "An any-of reduction ors its conditions and freezes the result, so one that is poison spoils a result that a later iteration would have overwritten.", "triage": {"harm": "poison", "confirmed": "LangRef, 'select' Instruction: a true condition ignores the poison arm, where an or of conditions does not", "from_c": "Not reached: a condition that is poison is already undefined in C, and a guarded shift came out right", "found": "campaign", "tracker": "none found"}}

define i8 @f() {
entry:
  br label %loop2

loop2:
  %i4 = phi i8 [ 1, %entry ], [ %i4.next, %loop2 ]
  %acc30 = phi i8 [ 0, %entry ], [ %acc30.next, %loop2 ]
  %v20 = sdiv exact i8 %i4, 2
  %v23 = icmp eq i8 %v20, 0
  %v31 = icmp eq i1 %v23, false
  %acc30.next = select i1 %v31, i8 1, i8 %acc30
  %i4.next = add i8 %i4, 1
  %v32 = icmp sgt i8 %i4.next, 16
  br i1 %v32, label %exit3, label %loop2, !llvm.loop !0

exit3:
  ret i8 %acc30.next
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.interleave.count", i32 2}
