; RUN: opt -passes=indvars -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define void @f() {
; WRONG-NEXT: entry:
; WRONG-NEXT: br label %bb1
; WRONG-EMPTY:
; WRONG-NEXT: bb1:{{.*}}
; WRONG-NEXT: br i1 false, label %bb2, label %bb1
; WRONG-EMPTY:
; WRONG-NEXT: bb2:{{.*}}
; WRONG-NEXT: ret void
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "indvars"}, "verdict": "miscompile", "blame": "llvm", "signature": "indvars: calls, rewriting arithmetic", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/issues/175729", "note": "Scalar evolution gives a recurrence the nuw of an increment whose poison nothing uses, and an exit test that folds to the same recurrence inherits it.", "triage": {"harm": "value", "confirmed": "native: it never returns after the pass, and does before", "from_c": "Not reached with a second counter that is only sometimes advanced: an overflow that happens is already undefined in C", "found": "campaign"}}

define void @f() {
entry:
  br label %bb1

bb1:
  %v1 = phi i8 [ 4, %entry ], [ %v3, %bb1 ]
  %v2 = phi i8 [ 1, %entry ], [ %v4, %bb1 ]
  %v3 = add i8 %v1, 1
  %v4 = add nuw i8 %v2, 1
  %v5 = icmp eq i8 %v1, 3
  br i1 %v5, label %bb2, label %bb1

bb2:
  ret void
}
