; RUN: opt '-passes=loop-mssa(simple-loop-unswitch<nontrivial>)' -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define void @f(i1 %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: %a.fr = freeze i1 %a
; WRONG-NEXT: br i1 %a.fr, label %entry.split, label %entry.split.us
; WRONG-EMPTY:
; WRONG-NEXT: entry.split.us:{{.*}}
; WRONG-NEXT: br label %bb1.us
; WRONG-EMPTY:
; WRONG-NEXT: bb1.us:{{.*}}
; WRONG-NEXT: br label %0
; WRONG-EMPTY:
; WRONG-NEXT: 0:{{.*}}
; WRONG-NEXT: %unswitched.select.us = phi i8 [ 0, %bb1.us ]
; WRONG-NEXT: br i1 false, label %bb2.split.us, label %bb1.us
; WRONG-EMPTY:
; WRONG-NEXT: bb2.split.us:{{.*}}
; WRONG-NEXT: br label %bb2
; WRONG-EMPTY:
; WRONG-NEXT: entry.split:{{.*}}
; WRONG-NEXT: br label %bb1
; WRONG-EMPTY:
; WRONG-NEXT: bb1:{{.*}}
; WRONG-NEXT: %v1 = icmp eq i8 poison, 0
; WRONG-NEXT: %v2 = and i1 true, %v1
; WRONG-NEXT: br i1 %v2, label %1, label %2
; WRONG-EMPTY:
; WRONG-NEXT: 1:{{.*}}
; WRONG-NEXT: br label %2
; WRONG-EMPTY:
; WRONG-NEXT: 2:{{.*}}
; WRONG-NEXT: %unswitched.select = phi i8 [ 0, %1 ], [ 0, %bb1 ]
; WRONG-NEXT: br i1 false, label %bb2.split, label %bb1
; WRONG-EMPTY:
; WRONG-NEXT: bb2.split:{{.*}}
; WRONG-NEXT: br label %bb2
; WRONG-EMPTY:
; WRONG-NEXT: bb2:{{.*}}
; WRONG-NEXT: ret void
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "loop-mssa(simple-loop-unswitch<nontrivial>)", "effort": "quick"}, "verdict": "miscompile", "blame": "llvm", "signature": "simple-loop-unswitch: new poison, in code with select", "llvm": "22.1.0", "status": "open", "note": "A select is unswitched on the invariant half of its condition, and becomes a branch on the whole of it, which may be poison.", "triage": {"harm": "poison", "confirmed": "LangRef, 'br' Instruction: to branch on poison is undefined behaviour, while a select on it only gives poison", "from_c": "Not reached: non-trivial unswitching is not part of -O2", "found": "campaign", "tracker": "none found"}}

define void @f(i1 %a) {
entry:
  br label %bb1

bb1:
  %v1 = icmp eq i8 poison, 0
  %v2 = and i1 %a, %v1
  %v3 = select i1 %v2, i8 0, i8 0
  br i1 false, label %bb2, label %bb1

bb2:
  ret void
}
