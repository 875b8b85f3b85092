; RUN: opt -passes=loop-vectorize -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define void @f(ptr %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: br label %vector.ph
; WRONG-EMPTY:
; WRONG-NEXT: vector.ph:{{.*}}
; WRONG-NEXT: br label %vector.body
; WRONG-EMPTY:
; WRONG-NEXT: vector.body:{{.*}}
; WRONG-NEXT: %0 = getelementptr i8, ptr %a, i8 0
; WRONG-NEXT: %1 = getelementptr i8, ptr %a, i8 1
; WRONG-NEXT: store i8 poison, ptr %0, align 1
; WRONG-NEXT: store i8 poison, ptr %1, align 1
; WRONG-NEXT: br label %middle.block
; WRONG-EMPTY:
; WRONG-NEXT: middle.block:{{.*}}
; WRONG-NEXT: br label %bb2
; WRONG-EMPTY:
; WRONG-NEXT: bb2:{{.*}}
; WRONG-NEXT: ret void
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "loop-vectorize"}, "verdict": "miscompile", "blame": "llvm", "signature": "loop-vectorize: new poison, in a loop with a variable step", "llvm": "22.1.0", "status": "open", "note": "An induction's first value is computed as start + 0 * step: a poison step spoils an iteration that never used it.", "triage": {"harm": "poison", "confirmed": "LangRef, Poison Values: a product with poison is poison even if the other factor is 0", "from_c": "Not reached: to add a step that is poison is already undefined in C", "found": "campaign", "tracker": "none found"}}

target triple = "aarch64-unknown-linux-gnu"

define void @f(ptr %a) {
entry:
  br label %bb1

bb1:
  %v1 = phi i8 [ 0, %entry ], [ %v3, %bb1 ]
  %v2 = phi i8 [ 0, %entry ], [ %v4, %bb1 ]
  %v3 = add i8 %v1, poison
  %v4 = add i8 0, 1
  %v5 = getelementptr i8, ptr %a, i8 %v2
  %v6 = icmp eq i8 %v2, 0
  store i8 %v1, ptr %v5
  br i1 %v6, label %bb1, label %bb2, !llvm.loop !0

bb2:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.vectorize.enable", i1 true}
