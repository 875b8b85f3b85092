; RUN: opt -passes=loop-reduce -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define void @f(ptr %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: %scevgep = getelementptr i8, ptr %a, i64 2
; WRONG-NEXT: br label %bb1
; WRONG-EMPTY:
; WRONG-NEXT: bb1:{{.*}}
; WRONG-NEXT: %lsr.iv3 = phi i64 [ %lsr.iv.next, %bb1 ], [ -2, %entry ]
; WRONG-NEXT: %lsr.iv = phi ptr [ %scevgep1, %bb1 ], [ %scevgep, %entry ]
; WRONG-NEXT: %v1 = phi i64 [ 0, %entry ], [ %v2, %bb1 ]
; WRONG-NEXT: %v2 = add i64 %v1, 1
; WRONG-NEXT: %0 = add i64 %lsr.iv3, 3
; WRONG-NEXT: %v3 = getelementptr [2 x i8], ptr %a, i64 %v1, i64 %0
; WRONG-NEXT: %scevgep2 = getelementptr i8, ptr %lsr.iv, i64 -2
; WRONG-NEXT: %v7 = load i8, ptr %lsr.iv, align 1
; WRONG-NEXT: store i8 0, ptr %scevgep2, align 1
; WRONG-NEXT: %scevgep1 = getelementptr i8, ptr %lsr.iv, i64 1
; WRONG-NEXT: %lsr.iv.next = add nsw i64 %lsr.iv3, 1
; WRONG-NEXT: %v6 = icmp samesign eq i64 %lsr.iv.next, 0
; WRONG-NEXT: br i1 %v6, label %bb2, label %bb1
; WRONG-EMPTY:
; WRONG-NEXT: bb2:{{.*}}
; WRONG-NEXT: ret void
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "loop-reduce", "effort": "quick"}, "verdict": "miscompile", "blame": "llvm", "signature": "loop-reduce: unjustified samesign, in code with arithmetic", "llvm": "22.1.0", "status": "open", "note": "An exit test is rewritten as a comparison with zero, and keeps its samesign.", "triage": {"harm": "poison", "confirmed": "LangRef, 'icmp' Instruction: with samesign, operands of different signs give poison, as -1 and 0 do here", "from_c": "Not reached: -O2 infers samesign for ordering comparisons, and the pass rewrites only tests of equality", "found": "campaign", "tracker": "none found"}}

target triple = "aarch64-unknown-linux-gnu"

define void @f(ptr %a) {
entry:
  br label %bb1

bb1:
  %v1 = phi i64 [ 0, %entry ], [ %v2, %bb1 ]
  %v2 = add i64 %v1, 1
  %v3 = getelementptr [2 x i8], ptr %a, i64 %v1, i64 %v2
  %v4 = getelementptr [2 x i8], ptr %a, i64 1, i64 %v1
  %v5 = getelementptr i8, ptr %a, i64 %v1
  %v6 = icmp samesign eq i64 %v2, 2
  %v7 = load i8, ptr %v4
  store i8 0, ptr %v5
  br i1 %v6, label %bb2, label %bb1

bb2:
  ret void
}
