; RUN: opt -passes=loop-vectorize -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define void @f(ptr %a, ptr %b) {
; WRONG-NEXT: entry:
; WRONG-NEXT: br label %vector.memcheck
; WRONG-EMPTY:
; WRONG-NEXT: vector.memcheck:{{.*}}
; WRONG-NEXT: %scevgep = getelementptr i8, ptr %a, i64 1
; WRONG-NEXT: %scevgep1 = getelementptr i8, ptr %b, i64 1
; WRONG-NEXT: %bound0 = icmp ult ptr %a, %scevgep1
; WRONG-NEXT: %bound1 = icmp ult ptr %b, %scevgep
; WRONG-NEXT: %found.conflict = and i1 %bound0, %bound1
; WRONG-NEXT: br i1 %found.conflict, label %scalar.ph, label %vector.ph
; WRONG-EMPTY:
; WRONG-NEXT: vector.ph:{{.*}}
; WRONG-NEXT: br label %vector.body
; WRONG-EMPTY:
; WRONG-NEXT: vector.body:{{.*}}
; WRONG-NEXT: %index = phi i32 [ 0, %vector.ph ], [ %index.next, %pred.store.continue7 ]
; WRONG-NEXT: br i1 false, label %pred.store.if, label %pred.store.continue
; WRONG-EMPTY:
; WRONG-NEXT: pred.store.if:{{.*}}
; WRONG-NEXT: store i8 0, ptr %a, align 1, !alias.scope !{{[0-9]+}}, !noalias !{{[0-9]+}}
; WRONG-NEXT: store i8 0, ptr %b, align 1, !alias.scope !{{[0-9]+}}
; WRONG-NEXT: br label %pred.store.continue
; WRONG-EMPTY:
; WRONG-NEXT: pred.store.continue:{{.*}}
; WRONG-NEXT: br i1 false, label %pred.store.if2, label %pred.store.continue3
; WRONG-EMPTY:
; WRONG-NEXT: pred.store.if2:{{.*}}
; WRONG-NEXT: store i8 0, ptr %a, align 1, !alias.scope !{{[0-9]+}}, !noalias !{{[0-9]+}}
; WRONG-NEXT: store i8 0, ptr %b, align 1, !alias.scope !{{[0-9]+}}
; WRONG-NEXT: br label %pred.store.continue3
; WRONG-EMPTY:
; WRONG-NEXT: pred.store.continue3:{{.*}}
; WRONG-NEXT: br i1 false, label %pred.store.if4, label %pred.store.continue5
; WRONG-EMPTY:
; WRONG-NEXT: pred.store.if4:{{.*}}
; WRONG-NEXT: store i8 0, ptr %a, align 1, !alias.scope !{{[0-9]+}}, !noalias !{{[0-9]+}}
; WRONG-NEXT: store i8 0, ptr %b, align 1, !alias.scope !{{[0-9]+}}
; WRONG-NEXT: br label %pred.store.continue5
; WRONG-EMPTY:
; WRONG-NEXT: pred.store.continue5:{{.*}}
; WRONG-NEXT: br i1 false, label %pred.store.if6, label %pred.store.continue7
; WRONG-EMPTY:
; WRONG-NEXT: pred.store.if6:{{.*}}
; WRONG-NEXT: store i8 0, ptr %a, align 1, !alias.scope !{{[0-9]+}}, !noalias !{{[0-9]+}}
; WRONG-NEXT: store i8 0, ptr %b, align 1, !alias.scope !{{[0-9]+}}
; WRONG-NEXT: br label %pred.store.continue7
; WRONG-EMPTY:
; WRONG-NEXT: pred.store.continue7:{{.*}}
; WRONG-NEXT: %index.next = add nuw i32 %index, 4
; WRONG-NEXT: %0 = icmp eq i32 %index.next, 256
; WRONG-NEXT: br i1 %0, label %middle.block, label %vector.body, !llvm.loop !{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: middle.block:{{.*}}
; WRONG-NEXT: br label %bb4
; WRONG-EMPTY:
; WRONG-NEXT: scalar.ph:{{.*}}
; WRONG-NEXT: br label %bb1
; WRONG-EMPTY:
; WRONG-NEXT: bb1:{{.*}}
; WRONG-NEXT: %v1 = phi i8 [ 0, %scalar.ph ], [ %v2, %bb3 ]
; WRONG-NEXT: br i1 true, label %bb3, label %bb2
; WRONG-EMPTY:
; WRONG-NEXT: bb2:{{.*}}
; WRONG-NEXT: store i8 0, ptr %a, align 1
; WRONG-NEXT: store i8 0, ptr %b, align 1
; WRONG-NEXT: br label %bb3
; WRONG-EMPTY:
; WRONG-NEXT: bb3:{{.*}}
; WRONG-NEXT: %v2 = add i8 %v1, 1
; WRONG-NEXT: %v3 = icmp eq i8 %v2, 0
; WRONG-NEXT: br i1 %v3, label %bb4, label %bb1, !llvm.loop !{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: bb4:{{.*}}
; WRONG-NEXT: ret void
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "loop-vectorize", "effort": "quick"}, "verdict": "miscompile", "blame": "llvm", "signature": "loop-vectorize: a runtime check branches on poison", "llvm": "22.1.0", "status": "open", "note": "A loop's runtime check branches on pointers that the loop might never have used, and that may be poison."}

define void @f(ptr %a, ptr %b) {
entry:
  br label %bb1

bb1:
  %v1 = phi i8 [ 0, %entry ], [ %v2, %bb3 ]
  br i1 true, label %bb3, label %bb2

bb2:
  store i8 0, ptr %a
  store i8 0, ptr %b
  br label %bb3

bb3:
  %v2 = add i8 %v1, 1
  %v3 = icmp eq i8 %v2, 0
  br i1 %v3, label %bb4, label %bb1, !llvm.loop !0

bb4:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.vectorize.enable", i1 true}
