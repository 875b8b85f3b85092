; RUN: opt -passes=loop-vectorize -mtriple=x86_64-unknown-linux-gnu -prefer-inloop-reductions -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define i8 @f() {
; WRONG-NEXT: entry:
; WRONG-NEXT: br label %vector.ph
; WRONG-EMPTY:
; WRONG-NEXT: vector.ph:{{.*}}
; WRONG-NEXT: br label %vector.body
; WRONG-EMPTY:
; WRONG-NEXT: vector.body:{{.*}}
; WRONG-NEXT: %index = phi i32 [ 0, %vector.ph ], [ %index.next, %vector.body ]
; WRONG-NEXT: %vec.phi = phi i8 [ 0, %vector.ph ], [ %0, %vector.body ]
; WRONG-NEXT: %vec.phi1 = phi i8 [ 0, %vector.ph ], [ %1, %vector.body ]
; WRONG-NEXT: %0 = add i8 %vec.phi, 1
; WRONG-NEXT: %1 = add i8 %vec.phi1, 1
; WRONG-NEXT: %index.next = add nuw i32 %index, 2
; WRONG-NEXT: %2 = icmp eq i32 %index.next, 4
; WRONG-NEXT: br i1 %2, label %middle.block, label %vector.body, !llvm.loop !{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: middle.block:{{.*}}
; WRONG-NEXT: %bin.rdx = add i8 %1, %0
; WRONG-NEXT: br label %bb2
; WRONG-EMPTY:
; WRONG-NEXT: bb2:{{.*}}
; WRONG-NEXT: ret i8 %bin.rdx
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: !{{[0-9]+}} = distinct !{!{{[0-9]+}}, !{{[0-9]+}}, !{{[0-9]+}}}
; WRONG-NEXT: !{{[0-9]+}} = !{!"llvm.loop.isvectorized", i32 1}
; WRONG-NEXT: !{{[0-9]+}} = !{!"llvm.loop.unroll.runtime.disable"}
; difftest: {"format": 1, "target": "vplan", "llvm_options": ["-prefer-inloop-reductions"], "verdict": "miscompile", "blame": "llvm", "signature": "loop-vectorize: a wrong value, in a loop with a reduction", "llvm": "22.1.0", "status": "open", "note": "An in-loop reduction of a loop that is only interleaved is not masked when the tail is folded, so it adds iterations past the end.", "triage": {"harm": "value", "confirmed": "native: it returns 4 after the pass, and 3 before", "from_c": "Only with -mllvm -prefer-inloop-reductions, by a sum whose pragma asks for width 1, interleaving and a folded tail", "found": "campaign", "tracker": "none found"}}

define i8 @f() {
entry:
  br label %bb1

bb1:
  %v1 = phi i8 [ 0, %entry ], [ %v3, %bb1 ]
  %v2 = phi i8 [ 0, %entry ], [ %v4, %bb1 ]
  %v3 = add i8 %v1, 1
  %v4 = add i8 %v2, 1
  %v5 = icmp eq i8 %v4, 3
  br i1 %v5, label %bb2, label %bb1, !llvm.loop !0

bb2:
  ret i8 %v3
}

!0 = distinct !{!0, !1, !2}
!1 = !{!"llvm.loop.vectorize.width", i32 1}
!2 = !{!"llvm.loop.interleave.count", i32 2}
