; RUN: opt -passes=loop-bound-split -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define void @f(ptr %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: br label %entry.split
; WRONG-EMPTY:
; WRONG-NEXT: entry.split:{{.*}}
; WRONG-NEXT: br label %bb1
; WRONG-EMPTY:
; WRONG-NEXT: bb1:{{.*}}
; WRONG-NEXT: %v1 = phi i8 [ 0, %entry.split ], [ %v4, %bb4 ]
; WRONG-NEXT: %v2 = icmp slt i8 %v1, 1
; WRONG-NEXT: br i1 true, label %bb2, label %bb3
; WRONG-EMPTY:
; WRONG-NEXT: bb2:{{.*}}
; WRONG-NEXT: %v3 = getelementptr i8, ptr %a, i8 %v1
; WRONG-NEXT: store i8 0, ptr %v3, align 1
; WRONG-NEXT: br label %bb4
; WRONG-EMPTY:
; WRONG-NEXT: bb3:{{.*}}
; WRONG-NEXT: br label %bb4
; WRONG-EMPTY:
; WRONG-NEXT: bb4:{{.*}}
; WRONG-NEXT: %v4 = add i8 %v1, 1
; WRONG-NEXT: %v5 = icmp eq i8 %v4, 1
; WRONG-NEXT: br i1 %v5, label %entry.split.split, label %bb1
; WRONG-EMPTY:
; WRONG-NEXT: entry.split.split:{{.*}}
; WRONG-NEXT: %v1.lcssa = phi i8 [ %v4, %bb4 ]
; WRONG-NEXT: %0 = icmp ne i8 %v1.lcssa, 0
; WRONG-NEXT: br i1 %0, label %bb1.split.preheader, label %bb5
; WRONG-EMPTY:
; WRONG-NEXT: bb1.split.preheader:{{.*}}
; WRONG-NEXT: br label %bb1.split
; WRONG-EMPTY:
; WRONG-NEXT: bb1.split:{{.*}}
; WRONG-NEXT: %v1.split = phi i8 [ %v4.split, %bb4.split ], [ %v1.lcssa, %bb1.split.preheader ]
; WRONG-NEXT: %v2.split = icmp slt i8 %v1.split, 1
; WRONG-NEXT: br i1 false, label %bb2.split, label %bb3.split
; WRONG-EMPTY:
; WRONG-NEXT: bb3.split:{{.*}}
; WRONG-NEXT: br label %bb4.split
; WRONG-EMPTY:
; WRONG-NEXT: bb2.split:{{.*}}
; WRONG-NEXT: %v3.split = getelementptr i8, ptr %a, i8 %v1.split
; WRONG-NEXT: store i8 0, ptr %v3.split, align 1
; WRONG-NEXT: br label %bb4.split
; WRONG-EMPTY:
; WRONG-NEXT: bb4.split:{{.*}}
; WRONG-NEXT: %v4.split = add i8 %v1.split, 1
; WRONG-NEXT: %v5.split = icmp eq i8 %v4.split, 0
; WRONG-NEXT: br i1 %v5.split, label %bb5.loopexit, label %bb1.split
; WRONG-EMPTY:
; WRONG-NEXT: bb5.loopexit:{{.*}}
; WRONG-NEXT: br label %bb5
; WRONG-EMPTY:
; WRONG-NEXT: bb5:{{.*}}
; WRONG-NEXT: ret void
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "loop-bound-split"}, "verdict": "miscompile", "blame": "llvm", "signature": "loop-bound-split: a wrong value, in code with arithmetic", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/issues/207360", "note": "A condition on a loop's counter is taken to stay false once it has failed, although the counter wraps.", "triage": {"harm": "value", "confirmed": "native: the byte at -128 is not written after the pass, and is before", "from_c": "Not reached: the pass is not part of -O2", "found": "campaign"}}

define void @f(ptr %a) {
entry:
  br label %bb1

bb1:
  %v1 = phi i8 [ 0, %entry ], [ %v4, %bb4 ]
  %v2 = icmp slt i8 %v1, 1
  br i1 %v2, label %bb2, label %bb3

bb2:
  %v3 = getelementptr i8, ptr %a, i8 %v1
  store i8 0, ptr %v3
  br label %bb4

bb3:
  br label %bb4

bb4:
  %v4 = add i8 %v1, 1
  %v5 = icmp eq i8 %v4, 0
  br i1 %v5, label %bb5, label %bb1

bb5:
  ret void
}
