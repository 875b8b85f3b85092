; RUN: opt -passes=loop-vectorize -mtriple=x86_64-unknown-linux-gnu -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define void @f(ptr %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: br label %vector.ph
; WRONG-EMPTY:
; WRONG-NEXT: vector.ph:{{.*}}
; WRONG-NEXT: br label %vector.body
; WRONG-EMPTY:
; WRONG-NEXT: vector.body:{{.*}}
; WRONG-NEXT: %index = phi i32 [ 0, %vector.ph ], [ %index.next, %vector.body ]
; WRONG-NEXT: %.cast = sitofp i32 %index to double
; WRONG-NEXT: %0 = fmul double 2.000000e+00, %.cast
; WRONG-NEXT: %offset.idx = fsub double 1.000000e+00, %0
; WRONG-NEXT: %1 = fsub double %offset.idx, 4.000000e+00
; WRONG-NEXT: %2 = fsub double %offset.idx, 2.000000e+00
; WRONG-NEXT: store double %2, ptr %a, align 8
; WRONG-NEXT: %index.next = add nuw i32 %index, 4
; WRONG-NEXT: %3 = icmp eq i32 %index.next, 256
; WRONG-NEXT: br i1 %3, label %middle.block, label %vector.body, !llvm.loop !{{[0-9]+}}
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
; difftest: {"format": 1, "target": "vplan", "settings": {"effort": "quick"}, "verdict": "miscompile", "blame": "llvm", "signature": "loop-vectorize: a wrong value, in a loop with a float induction that subtracts", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/pull/219214", "note": "The lanes of a float induction that subtracts its step count backwards, and are then subtracted, so they go the wrong way.", "triage": {"harm": "value", "confirmed": "native: the C program prints 1 at -O2, and -1 at -O0", "from_c": "clang -O2, by a strided store of a falling double, in a loop whose pragma enables vectorisation", "found": "campaign"}}

define void @f(ptr %a) {
entry:
  br label %bb1

bb1:
  %v1 = phi double [ 1.000000e+00, %entry ], [ %v3, %bb1 ]
  %v2 = phi i8 [ 0, %entry ], [ %v4, %bb1 ]
  %v3 = fsub double %v1, 2.000000e+00
  %v4 = add i8 %v2, 1
  %v5 = icmp eq i8 %v4, 0
  store double %v1, ptr %a
  br i1 %v5, label %bb2, label %bb1, !llvm.loop !0

bb2:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.vectorize.enable", i1 true}
