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
; WRONG-NEXT: %vec.ind = phi <2 x float> [ splat (float 0x7FF8000000000000), %vector.ph ], [ %vec.ind.next, %vector.body ]
; WRONG-NEXT: %offset.idx = trunc i32 %index to i8
; WRONG-NEXT: %0 = getelementptr i32, ptr %a, i8 %offset.idx
; WRONG-NEXT: store <2 x float> %vec.ind, ptr %0, align 4
; WRONG-NEXT: %index.next = add nuw i32 %index, 2
; WRONG-NEXT: %vec.ind.next = fadd nnan <2 x float> %vec.ind, splat (float 0x7FF8000000000000)
; WRONG-NEXT: br i1 true, label %middle.block, label %vector.body, !llvm.loop !{{[0-9]+}}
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
; difftest: {"format": 1, "target": "vplan", "settings": {"effort": "quick"}, "verdict": "miscompile", "blame": "llvm", "signature": "loop-vectorize: a wrong value, in a loop with a step that is not finite", "llvm": "22.1.0", "status": "open", "note": "An induction's first value is computed as start + 0 * step: a step that is not finite makes it a NaN.", "triage": {"harm": "poison", "found": "campaign"}}

define void @f(ptr %a) {
entry:
  br label %bb1

bb1:
  %v1 = phi float [ 0.000000e+00, %entry ], [ %v3, %bb1 ]
  %v2 = phi i8 [ 0, %entry ], [ %v4, %bb1 ]
  %v3 = fadd nnan float %v1, 0x7FF8000000000000
  %v4 = add i8 %v2, 1
  %v5 = getelementptr i32, ptr %a, i8 %v2
  %v6 = icmp eq i8 %v2, 1
  store float %v1, ptr %v5
  br i1 %v6, label %bb2, label %bb1, !llvm.loop !0

bb2:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.vectorize.enable", i1 true}
