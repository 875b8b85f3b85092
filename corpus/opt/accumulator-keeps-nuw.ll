; RUN: opt -passes=tailcallelim -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define i32 @f(i8 %a, i8 %b) {
; WRONG-NEXT: entry:
; WRONG-NEXT: br label %tailrecurse
; WRONG-EMPTY:
; WRONG-NEXT: tailrecurse:{{.*}}
; WRONG-NEXT: %accumulator.tr = phi i32 [ 1, %entry ], [ %v3, %bb1 ]
; WRONG-NEXT: %a.tr = phi i8 [ %a, %entry ], [ %b.tr, %bb1 ]
; WRONG-NEXT: %b.tr = phi i8 [ %b, %entry ], [ 0, %bb1 ]
; WRONG-NEXT: %v1 = icmp eq i8 %a.tr, 0
; WRONG-NEXT: br i1 %v1, label %bb2, label %bb1
; WRONG-EMPTY:
; WRONG-NEXT: bb1:{{.*}}
; WRONG-NEXT: %v3 = mul nuw i32 %accumulator.tr, 65536
; WRONG-NEXT: br label %tailrecurse
; WRONG-EMPTY:
; WRONG-NEXT: bb2:{{.*}}
; WRONG-NEXT: %accumulator.ret.tr = mul nuw i32 %accumulator.tr, 0
; WRONG-NEXT: ret i32 %accumulator.ret.tr
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "tailcallelim"}, "verdict": "miscompile", "blame": "llvm", "signature": "tailcallelim: unjustified nuw, in code with call", "llvm": "22.1.0", "status": "open", "note": "Tail recursion with an accumulator combines its terms in the opposite order, and keeps the flags that promise no overflow."}

define i32 @f(i8 %a, i8 %b) {
entry:
  %v1 = icmp eq i8 %a, 0
  br i1 %v1, label %bb2, label %bb1

bb1:
  %v2 = call i32 @f(i8 %b, i8 0)
  %v3 = mul nuw i32 %v2, 65536
  ret i32 %v3

bb2:
  ret i32 0
}
