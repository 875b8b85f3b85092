; RUN: opt -passes=loop-vectorize -mtriple=x86_64-unknown-linux-gnu -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define i32 @f(ptr %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: br label %vector.ph
; WRONG-EMPTY:
; WRONG-NEXT: vector.ph:{{.*}}
; WRONG-NEXT: br label %vector.body
; WRONG-EMPTY:
; WRONG-NEXT: vector.body:{{.*}}
; WRONG-NEXT: %index = phi i32 [ 0, %vector.ph ], [ %index.next, %vector.body ]
; WRONG-NEXT: %vec.phi = phi i32 [ -2147483648, %vector.ph ], [ %7, %vector.body ]
; WRONG-NEXT: %vec.phi1 = phi i32 [ -2147483648, %vector.ph ], [ %8, %vector.body ]
; WRONG-NEXT: %0 = add i32 %index, 1
; WRONG-NEXT: %1 = getelementptr i8, ptr %a, i32 %index
; WRONG-NEXT: %2 = getelementptr i8, ptr %a, i32 %0
; WRONG-NEXT: %3 = load i8, ptr %1, align 1
; WRONG-NEXT: %4 = load i8, ptr %2, align 1
; WRONG-NEXT: %5 = icmp eq i8 %3, 0
; WRONG-NEXT: %6 = icmp eq i8 %4, 0
; WRONG-NEXT: %7 = select i1 %5, i32 %vec.phi, i32 %index
; WRONG-NEXT: %8 = select i1 %6, i32 %vec.phi1, i32 %0
; WRONG-NEXT: %index.next = add nuw i32 %index, 2
; WRONG-NEXT: %9 = icmp eq i32 %index.next, 6
; WRONG-NEXT: br i1 %9, label %middle.block, label %vector.body, !llvm.loop !{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: middle.block:{{.*}}
; WRONG-NEXT: %rdx.minmax = call i32 @llvm.smax.i32(i32 %7, i32 %8)
; WRONG-NEXT: %rdx.select.cmp = icmp ne i32 %rdx.minmax, -2147483648
; WRONG-NEXT: %rdx.select = select i1 %rdx.select.cmp, i32 %rdx.minmax, i32 2
; WRONG-NEXT: br label %bb2
; WRONG-EMPTY:
; WRONG-NEXT: bb2:{{.*}}
; WRONG-NEXT: ret i32 %rdx.select
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: ; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
; WRONG-NEXT: declare i32 @llvm.smax.i32(i32, i32) #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
; WRONG-EMPTY:
; WRONG-NEXT: !{{[0-9]+}} = distinct !{!{{[0-9]+}}, !{{[0-9]+}}, !{{[0-9]+}}}
; WRONG-NEXT: !{{[0-9]+}} = !{!"llvm.loop.isvectorized", i32 1}
; WRONG-NEXT: !{{[0-9]+}} = !{!"llvm.loop.unroll.runtime.disable"}
; difftest: {"format": 1, "target": "vplan", "verdict": "miscompile", "blame": "llvm", "signature": "loop-vectorize: new poison, in a loop with a reduction, select", "llvm": "22.1.0", "status": "open", "note": "A search for the last index takes the maximum over its parts, so a poison condition spoils a result that a later iteration would have overwritten.", "triage": {"harm": "poison", "confirmed": "LangRef, 'select' Instruction: the arm that is not chosen may be poison, where a maximum is poison if any part is", "from_c": "Not reached: a condition that is poison is already undefined in C, and a guarded shift came out right", "found": "campaign", "tracker": "none found"}}

define i32 @f(ptr %a) {
entry:
  br label %bb1

bb1:
  %v1 = phi i32 [ 0, %entry ], [ %v6, %bb1 ]
  %v2 = phi i32 [ 2, %entry ], [ %v5, %bb1 ]
  %v0 = getelementptr i8, ptr %a, i32 %v1
  %v3 = load i8, ptr %v0
  %v4 = icmp eq i8 %v3, 0
  %v5 = select i1 %v4, i32 %v2, i32 %v1
  %v6 = add i32 %v1, 1
  %v7 = icmp sgt i32 %v6, 5
  br i1 %v7, label %bb2, label %bb1, !llvm.loop !0

bb2:
  ret i32 %v5
}

!0 = distinct !{!0, !1, !2, !3}
!1 = !{!"llvm.loop.vectorize.enable", i1 true}
!2 = !{!"llvm.loop.vectorize.width", i32 1}
!3 = !{!"llvm.loop.interleave.count", i32 2}
