; RUN: opt -passes=loop-fusion -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define void @f(ptr noalias %a, ptr %b) {
; WRONG-NEXT: entry:
; WRONG-NEXT: br label %bb1
; WRONG-EMPTY:
; WRONG-NEXT: bb1:{{.*}}
; WRONG-NEXT: %v1 = phi i64 [ 0, %entry ], [ %v3, %bb1 ]
; WRONG-NEXT: %v5 = phi i64 [ %v6, %bb1 ], [ 0, %entry ]
; WRONG-NEXT: %v2 = load i32, ptr %b, align 1
; WRONG-NEXT: store i32 %v2, ptr %a, align 1
; WRONG-NEXT: %v3 = add i64 %v1, 1
; WRONG-NEXT: %v4 = icmp ne i64 %v3, 4
; WRONG-NEXT: store i32 0, ptr %b, align 1
; WRONG-NEXT: %v6 = add i64 %v5, 1
; WRONG-NEXT: %v7 = icmp ult i64 %v6, 4
; WRONG-NEXT: br i1 %v7, label %bb1, label %bb3, !llvm.loop !{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: bb3:{{.*}}
; WRONG-NEXT: ret void
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: !{{[0-9]+}} = distinct !{!{{[0-9]+}}, !{{[0-9]+}}, !{{[0-9]+}}}
; WRONG-NEXT: !{{[0-9]+}} = !{!"llvm.loop.unroll_and_jam.count", i32 2}
; WRONG-NEXT: !{{[0-9]+}} = !{!"llvm.loop.distribute.enable", i1 true}
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "loop-fusion"}, "verdict": "miscompile", "blame": "llvm", "signature": "loop-fusion: a wrong value, rewriting br", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/pull/186459", "note": "Two loops are fused although the second stores to a fixed address that the first loads in every iteration.", "triage": {"harm": "value", "confirmed": "native: it stores 0 after the pass, and 3 before", "from_c": "Not reached: the pass is not part of -O2", "found": "campaign"}}

define void @f(ptr noalias %a, ptr %b) {
entry:
  br label %bb1

bb1:
  %v1 = phi i64 [ 0, %entry ], [ %v3, %bb1 ]
  %v2 = load i32, ptr %b, align 1
  store i32 %v2, ptr %a, align 1
  %v3 = add i64 %v1, 1
  %v4 = icmp ne i64 %v3, 4
  br i1 %v4, label %bb1, label %bb2, !llvm.loop !0

bb2:
  %v5 = phi i64 [ %v6, %bb2 ], [ 0, %bb1 ]
  store i32 0, ptr %b, align 1
  %v6 = add i64 %v5, 1
  %v7 = icmp ult i64 %v6, 4
  br i1 %v7, label %bb2, label %bb3, !llvm.loop !1

bb3:
  ret void
}

!0 = distinct !{!0, !2, !3}
!1 = distinct !{!1, !2, !3}
!2 = !{!"llvm.loop.unroll_and_jam.count", i32 2}
!3 = !{!"llvm.loop.distribute.enable", i1 true}
