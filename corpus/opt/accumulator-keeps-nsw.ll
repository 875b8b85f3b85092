; RUN: opt -passes=tailcallelim -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define i4 @f(i8 %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: br label %tailrecurse
; WRONG-EMPTY:
; WRONG-NEXT: tailrecurse:{{.*}}
; WRONG-NEXT: %accumulator.tr = phi i4 [ 0, %entry ], [ %v4, %bb1 ]
; WRONG-NEXT: %a.tr = phi i8 [ %a, %entry ], [ %v2, %bb1 ]
; WRONG-NEXT: %v1 = icmp eq i8 %a.tr, 0
; WRONG-NEXT: br i1 %v1, label %bb2, label %bb1
; WRONG-EMPTY:
; WRONG-NEXT: bb1:{{.*}}
; WRONG-NEXT: %v2 = add i8 %a.tr, -1
; WRONG-NEXT: %v4 = add nsw i4 %accumulator.tr, 1
; WRONG-NEXT: br label %tailrecurse
; WRONG-EMPTY:
; WRONG-NEXT: bb2:{{.*}}
; WRONG-NEXT: %accumulator.ret.tr = add nsw i4 %accumulator.tr, -8
; WRONG-NEXT: ret i4 %accumulator.ret.tr
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "tailcallelim"}, "verdict": "miscompile", "blame": "llvm", "signature": "tailcallelim: unjustified nsw, in code with call", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/pull/200624", "note": "Tail recursion with an accumulator combines its terms in the opposite order, and keeps the flags that promise no overflow.", "triage": {"harm": "value", "confirmed": "native: the C program prints -1073741824 at -O2, and 1073741824 at -O0", "from_c": "clang -O2, by a recursive sum of signed integers", "found": "campaign"}}

define i4 @f(i8 %a) {
entry:
  %v1 = icmp eq i8 %a, 0
  br i1 %v1, label %bb2, label %bb1

bb1:
  %v2 = add i8 %a, -1
  %v3 = call i4 @f(i8 %v2)
  %v4 = add nsw i4 %v3, 1
  ret i4 %v4

bb2:
  ret i4 -8
}
