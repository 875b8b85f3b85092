; RUN: opt -passes=loop-reduce -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define i32 @f() {
; WRONG-NEXT: entry:
; WRONG-NEXT: br label %bb1
; WRONG-EMPTY:
; WRONG-NEXT: bb1:{{.*}}
; WRONG-NEXT: br i1 false, label %bb1, label %bb2
; WRONG-EMPTY:
; WRONG-NEXT: bb2:{{.*}}
; WRONG-NEXT: %v1.lcssa = phi i32 [ poison, %bb1 ]
; WRONG-NEXT: ret i32 %v1.lcssa
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "loop-reduce", "effort": "quick"}, "verdict": "miscompile", "blame": "llvm", "signature": "loop-reduce: new poison, rewriting arithmetic", "llvm": "22.1.0", "status": "open", "note": "A counter's last value is computed as the next one less the step, so a poison step spoils a value that never used it.", "triage": {"harm": "poison", "confirmed": "LangRef, Poison Values: the phi is 0 in the only iteration, and a difference with poison is poison", "from_c": "Not reached: to add a step that is poison is already undefined in C", "found": "campaign", "tracker": "none found"}}

target datalayout = "n32"

define i32 @f() {
entry:
  br label %bb1

bb1:
  %v1 = phi i32 [ 0, %entry ], [ %v2, %bb1 ]
  %v2 = add i32 %v1, poison
  br i1 false, label %bb1, label %bb2

bb2:
  ret i32 %v1
}
