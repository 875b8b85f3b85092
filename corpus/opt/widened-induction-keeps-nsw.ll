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
; WRONG-NEXT: %vec.ind = phi <8 x i8> [ <i8 -1, i8 15, i8 31, i8 47, i8 63, i8 79, i8 95, i8 111>, %vector.ph ], [ %vec.ind.next, %vector.body ]
; WRONG-NEXT: %offset.idx = trunc i32 %index to i8
; WRONG-NEXT: %0 = getelementptr i8, ptr %a, i8 %offset.idx
; WRONG-NEXT: store <8 x i8> %vec.ind, ptr %0, align 1
; WRONG-NEXT: %index.next = add nuw i32 %index, 8
; WRONG-NEXT: %vec.ind.next = add nsw <8 x i8> %vec.ind, splat (i8 -128)
; WRONG-NEXT: %1 = icmp eq i32 %index.next, 16
; WRONG-NEXT: br i1 %1, label %middle.block, label %vector.body, !llvm.loop !{{[0-9]+}}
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
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "loop-vectorize"}, "verdict": "miscompile", "blame": "llvm", "signature": "loop-vectorize: unjustified nsw on add", "llvm": "22.1.0", "status": "open", "note": "A widened induction keeps the flags of the scalar one's increment: its step is the width times as long, and that product may overflow.", "triage": {"harm": "value", "confirmed": "native: the C program prints 1 at -O2, and 0 at -O0", "from_c": "clang -O2 -march=x86-64-v3, by a counter with a long step, in a loop whose pragma asks for a folded tail", "found": "campaign", "tracker": "none found"}}

define void @f(ptr %a) {
entry:
  br label %bb1

bb1:
  %v1 = phi i8 [ -1, %entry ], [ %v3, %bb1 ]
  %v2 = phi i8 [ 0, %entry ], [ %v4, %bb1 ]
  %v3 = add nsw i8 %v1, 16
  %v4 = add i8 %v2, 1
  %v5 = getelementptr i8, ptr %a, i8 %v2
  %v6 = icmp eq i8 %v2, 15
  store i8 %v1, ptr %v5
  br i1 %v6, label %bb2, label %bb1, !llvm.loop !0

bb2:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.vectorize.width", i32 8}
