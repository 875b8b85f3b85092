; RUN: opt -passes=loop-unroll-and-jam -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define void @f(ptr %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: br label %outer
; WRONG-EMPTY:
; WRONG-NEXT: outer:{{.*}}
; WRONG-NEXT: br label %inner
; WRONG-EMPTY:
; WRONG-NEXT: inner:{{.*}}
; WRONG-NEXT: %j = phi i8 [ 0, %outer ], [ %j.next, %inner ]
; WRONG-NEXT: %j.1 = phi i8 [ 0, %outer ], [ %j.next.1, %inner ]
; WRONG-NEXT: %p = getelementptr i8, ptr %a, i8 %j
; WRONG-NEXT: store i8 0, ptr %p, align 1
; WRONG-NEXT: %j.next = add nuw nsw i8 %j, 1
; WRONG-NEXT: %sum.1 = add nuw nsw i8 1, %j.1
; WRONG-NEXT: %p.1 = getelementptr i8, ptr %a, i8 %sum.1
; WRONG-NEXT: store i8 1, ptr %p.1, align 1
; WRONG-NEXT: %j.next.1 = add nuw nsw i8 %j.1, 1
; WRONG-NEXT: %j.done.1 = icmp eq i8 %j.next.1, 2
; WRONG-NEXT: br i1 %j.done.1, label %latch, label %inner
; WRONG-EMPTY:
; WRONG-NEXT: latch:{{.*}}
; WRONG-NEXT: br label %exit
; WRONG-EMPTY:
; WRONG-NEXT: exit:{{.*}}
; WRONG-NEXT: ret void
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "loop-unroll-and-jam", "run-line-options": "-allow-unroll-and-jam -unroll-and-jam-count=2"}, "verdict": "miscompile", "blame": "llvm", "signature": "loop-unroll-and-jam: a wrong value, rewriting icmp", "llvm": "22.1.0", "status": "open", "note": "A store is not tested for a dependence on itself, so jamming reorders its writes to rows that overlap.", "triage": {"harm": "value", "confirmed": "native: byte 1 is 0 after the pass, and 1 before", "from_c": "Not reached: the pass is not part of -O2", "found": "aided", "tracker": "none found"}}

; RUN: opt -passes=loop-unroll-and-jam -allow-unroll-and-jam -unroll-and-jam-count=2 -S %s
define void @f(ptr %a) {
entry:
  br label %outer

outer:
  %i = phi i8 [ 0, %entry ], [ %i.next, %latch ]
  br label %inner

inner:
  %j = phi i8 [ 0, %outer ], [ %j.next, %inner ]
  %sum = add i8 %i, %j
  %p = getelementptr i8, ptr %a, i8 %sum
  store i8 %i, ptr %p
  %j.next = add i8 %j, 1
  %j.done = icmp eq i8 %j.next, 2
  br i1 %j.done, label %latch, label %inner

latch:
  %i.next = add i8 %i, 1
  %i.done = icmp eq i8 %i.next, 2
  br i1 %i.done, label %exit, label %outer

exit:
  ret void
}
