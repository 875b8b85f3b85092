; RUN: opt -passes=loop-interchange -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define i64 @f(ptr %grid, i1 %on) {
; WRONG-NEXT: entry:
; WRONG-NEXT: br label %inner.preheader
; WRONG-EMPTY:
; WRONG-NEXT: outer.preheader:{{.*}}
; WRONG-NEXT: br label %outer
; WRONG-EMPTY:
; WRONG-NEXT: outer:{{.*}}
; WRONG-NEXT: %i = phi i64 [ %i.next, %latch ], [ 0, %outer.preheader ]
; WRONG-NEXT: br i1 %on, label %inner.split1, label %inner.split
; WRONG-EMPTY:
; WRONG-NEXT: inner.preheader:{{.*}}
; WRONG-NEXT: br label %inner
; WRONG-EMPTY:
; WRONG-NEXT: inner:{{.*}}
; WRONG-NEXT: %j = phi i64 [ %1, %inner.split ], [ 0, %inner.preheader ]
; WRONG-NEXT: br label %outer.preheader
; WRONG-EMPTY:
; WRONG-NEXT: inner.split1:{{.*}}
; WRONG-NEXT: %p = getelementptr inbounds [2 x i64], ptr %grid, i64 %j, i64 %i
; WRONG-NEXT: store i64 1, ptr %p, align 8
; WRONG-NEXT: %j.next = add nuw nsw i64 %j, 1
; WRONG-NEXT: %j.done = icmp eq i64 %j.next, 2
; WRONG-NEXT: br label %latch.loopexit
; WRONG-EMPTY:
; WRONG-NEXT: inner.split:{{.*}}
; WRONG-NEXT: %0 = phi i64 [ %i, %latch ], [ %i, %outer ]
; WRONG-NEXT: %1 = add nuw nsw i64 %j, 1
; WRONG-NEXT: %2 = icmp eq i64 %1, 2
; WRONG-NEXT: br i1 %2, label %exit, label %inner
; WRONG-EMPTY:
; WRONG-NEXT: latch.loopexit:{{.*}}
; WRONG-NEXT: br label %latch
; WRONG-EMPTY:
; WRONG-NEXT: latch:{{.*}}
; WRONG-NEXT: %i.next = add nuw nsw i64 %i, 1
; WRONG-NEXT: %i.done = icmp eq i64 %i.next, 2
; WRONG-NEXT: br i1 %i.done, label %inner.split, label %outer
; WRONG-EMPTY:
; WRONG-NEXT: exit:{{.*}}
; WRONG-NEXT: %last = phi i64 [ %0, %inner.split ]
; WRONG-NEXT: ret i64 %last
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "loop-interchange", "run-line-options": "-loop-interchange-profitabilities=ignore"}, "verdict": "miscompile", "blame": "llvm", "signature": "loop-interchange: a wrong value, in code with arithmetic", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/pull/201504", "note": "Loops are interchanged although the inner one is guarded, so the guard then leaves the loop that should run to its end.", "triage": {"harm": "value", "confirmed": "native: it returns 0 after the pass, and 1 before", "from_c": "Not reached: the pass is not part of -O2", "found": "aided"}}

; RUN: opt -passes='loop-interchange'  -loop-interchange-profitabilities=ignore -S %s
target triple = "x86_64-unknown-linux-gnu"

define i64 @f(ptr %grid, i1 %on) {
entry:
  br label %outer

outer:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  br i1 %on, label %inner, label %latch

inner:
  %j = phi i64 [ 0, %outer ], [ %j.next, %inner ]
  %p = getelementptr inbounds [2 x i64], ptr %grid, i64 %j, i64 %i
  store i64 1, ptr %p
  %j.next = add nuw nsw i64 %j, 1
  %j.done = icmp eq i64 %j.next, 2
  br i1 %j.done, label %latch, label %inner

latch:
  %i.next = add nuw nsw i64 %i, 1
  %i.done = icmp eq i64 %i.next, 2
  br i1 %i.done, label %exit, label %outer

exit:
  %last = phi i64 [ %i, %latch ]
  ret i64 %last
}
