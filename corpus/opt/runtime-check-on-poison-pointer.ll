; RUN: opt -passes=loop-versioning -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define void @f(ptr %a, ptr %b) {
; WRONG-NEXT: bb1.lver.check:
; WRONG-NEXT: %scevgep = getelementptr i8, ptr %a, i64 1
; WRONG-NEXT: %scevgep1 = getelementptr i8, ptr %b, i64 1
; WRONG-NEXT: %bound0 = icmp ult ptr %a, %scevgep1
; WRONG-NEXT: %bound1 = icmp ult ptr %b, %scevgep
; WRONG-NEXT: %found.conflict = and i1 %bound0, %bound1
; WRONG-NEXT: br i1 %found.conflict, label %bb1.ph.lver.orig, label %bb1.ph
; WRONG-EMPTY:
; WRONG-NEXT: bb1.ph.lver.orig:{{.*}}
; WRONG-NEXT: br label %bb1.lver.orig
; WRONG-EMPTY:
; WRONG-NEXT: bb1.lver.orig:{{.*}}
; WRONG-NEXT: br i1 false, label %bb2.lver.orig, label %bb3.lver.orig
; WRONG-EMPTY:
; WRONG-NEXT: bb2.lver.orig:{{.*}}
; WRONG-NEXT: store i8 0, ptr %a, align 1
; WRONG-NEXT: store i8 0, ptr %b, align 1
; WRONG-NEXT: br label %bb3.lver.orig
; WRONG-EMPTY:
; WRONG-NEXT: bb3.lver.orig:{{.*}}
; WRONG-NEXT: br i1 false, label %bb1.lver.orig, label %bb4.loopexit
; WRONG-EMPTY:
; WRONG-NEXT: bb1.ph:{{.*}}
; WRONG-NEXT: br label %bb1
; WRONG-EMPTY:
; WRONG-NEXT: bb1:{{.*}}
; WRONG-NEXT: br i1 false, label %bb2, label %bb3
; WRONG-EMPTY:
; WRONG-NEXT: bb2:{{.*}}
; WRONG-NEXT: store i8 0, ptr %a, align 1, !alias.scope !{{[0-9]+}}, !noalias !{{[0-9]+}}
; WRONG-NEXT: store i8 0, ptr %b, align 1, !alias.scope !{{[0-9]+}}
; WRONG-NEXT: br label %bb3
; WRONG-EMPTY:
; WRONG-NEXT: bb3:{{.*}}
; WRONG-NEXT: br i1 false, label %bb1, label %bb4.loopexit2
; WRONG-EMPTY:
; WRONG-NEXT: bb4.loopexit:{{.*}}
; WRONG-NEXT: br label %bb4
; WRONG-EMPTY:
; WRONG-NEXT: bb4.loopexit2:{{.*}}
; WRONG-NEXT: br label %bb4
; WRONG-EMPTY:
; WRONG-NEXT: bb4:{{.*}}
; WRONG-NEXT: ret void
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: !{{[0-9]+}} = !{!{{[0-9]+}}}
; WRONG-NEXT: !{{[0-9]+}} = distinct !{!{{[0-9]+}}, !{{[0-9]+}}}
; WRONG-NEXT: !{{[0-9]+}} = distinct !{!{{[0-9]+}}, !"LVerDomain"}
; WRONG-NEXT: !{{[0-9]+}} = !{!{{[0-9]+}}}
; WRONG-NEXT: !{{[0-9]+}} = distinct !{!{{[0-9]+}}, !{{[0-9]+}}}
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "loop-versioning"}, "verdict": "miscompile", "blame": "llvm", "signature": "loop-versioning: a runtime check branches on poison", "llvm": "22.1.0", "status": "open", "note": "A loop's runtime check branches on pointers that the loop might never have used, and that may be poison.", "triage": {"harm": "poison", "confirmed": "LangRef, Poison Values: a branch on poison is undefined behaviour, and the input never used the pointer", "from_c": "Only in the IR of clang -O2, with -march=x86-64-v3, by a conditional store whose offset is a shift that may be too wide; the program runs right", "found": "campaign", "tracker": "none found"}}

define void @f(ptr %a, ptr %b) {
entry:
  br label %bb1

bb1:
  br i1 false, label %bb2, label %bb3

bb2:
  store i8 0, ptr %a
  store i8 0, ptr %b
  br label %bb3

bb3:
  br i1 false, label %bb1, label %bb4

bb4:
  ret void
}
