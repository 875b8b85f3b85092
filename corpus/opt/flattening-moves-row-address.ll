; RUN: opt '-passes=loop(loop-flatten),verify' -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: define void @f(ptr %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: %flatten.tripcount = mul i8 2, 1
; WRONG-NEXT: br label %bb1
; WRONG-EMPTY:
; WRONG-NEXT: bb1:{{.*}}
; WRONG-NEXT: %v1 = phi i8 [ 0, %entry ], [ %v8, %bb3 ]
; WRONG-NEXT: %flatten.v6 = getelementptr i8, ptr %a, i8 %v1
; WRONG-NEXT: br label %bb2
; WRONG-EMPTY:
; WRONG-NEXT: bb2:{{.*}}
; WRONG-NEXT: %v2 = phi i8 [ 0, %bb1 ]
; WRONG-NEXT: %v3 = add i8 %v2, 1
; WRONG-NEXT: %v4 = mul i8 %v1, 2
; WRONG-NEXT: %v5 = getelementptr i8, ptr %a, i8 %v4
; WRONG-NEXT: %v6 = getelementptr i8, ptr %v5, i8 %v2
; WRONG-NEXT: %v7 = icmp ult i8 %v3, 2
; WRONG-NEXT: call void @llvm.memcpy.p0.p0.i64(ptr %v5, ptr %flatten.v6, i64 1, i1 false)
; WRONG-NEXT: br label %bb3
; WRONG-EMPTY:
; WRONG-NEXT: bb3:{{.*}}
; WRONG-NEXT: %v8 = add i8 %v1, 1
; WRONG-NEXT: %v9 = icmp ult i8 %v8, %flatten.tripcount
; WRONG-NEXT: br i1 %v9, label %bb1, label %bb4
; WRONG-EMPTY:
; WRONG-NEXT: bb4:{{.*}}
; WRONG-NEXT: ret void
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "loop(loop-flatten),verify", "effort": "quick"}, "verdict": "miscompile", "blame": "llvm", "signature": "loop-flatten: undefined behaviour, in code with copy", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/issues/59339", "note": "Loops are flattened although a row's address has a use of its own, which then goes by the flat counter.", "triage": {"harm": "value", "confirmed": "native: byte 0 is 1 after the pass, and 2 before", "from_c": "Not reached: the pass is not part of -O2", "found": "campaign"}}

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define void @f(ptr %a) {
entry:
  br label %bb1

bb1:
  %v1 = phi i8 [ 0, %entry ], [ %v8, %bb3 ]
  br label %bb2

bb2:
  %v2 = phi i8 [ 0, %bb1 ], [ %v3, %bb2 ]
  %v3 = add i8 %v2, 1
  %v4 = mul i8 %v1, 2
  %v5 = getelementptr i8, ptr %a, i8 %v4
  %v6 = getelementptr i8, ptr %v5, i8 %v2
  %v7 = icmp ult i8 %v3, 2
  call void @llvm.memcpy.p0.p0.i64(ptr %v5, ptr %v6, i64 1, i1 false)
  br i1 %v7, label %bb2, label %bb3

bb3:
  %v8 = add i8 %v1, 1
  %v9 = icmp ult i8 %v8, 1
  br i1 %v9, label %bb1, label %bb4

bb4:
  ret void
}
