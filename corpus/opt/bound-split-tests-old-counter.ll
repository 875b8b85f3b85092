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
; WRONG-NEXT: %v5 = icmp ugt i8 %v1, 1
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
; WRONG-NEXT: %v5.split = icmp ugt i8 %v1.split, 0
; WRONG-NEXT: br i1 %v5.split, label %bb5.loopexit, label %bb1.split
; WRONG-EMPTY:
; WRONG-NEXT: bb5.loopexit:{{.*}}
; WRONG-NEXT: br label %bb5
; WRONG-EMPTY:
; WRONG-NEXT: bb5:{{.*}}
; WRONG-NEXT: ret void
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "loop-bound-split"}, "verdict": "miscompile", "blame": "llvm", "signature": "loop-bound-split: undefined behaviour, in code with arithmetic", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/issues/207360", "note": "A loop whose exit tests the counter before its increment is split as if it tested the one after, so the first part runs once too often.", "triage": {"harm": "value", "confirmed": "native: byte 1 is overwritten after the pass, and not before", "from_c": "Not reached: the pass is not part of -O2", "found": "campaign"}}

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
  %v5 = icmp ugt i8 %v1, 0
  br i1 %v5, label %bb5, label %bb1

bb5:
  ret void
}
