; RUN: opt -passes=tailcallelim -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: declare void @llvm.lifetime.end.p0(ptr captures(none)) #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: define void @f(i8 %a, i8 %b) {
; WRONG-NEXT: entry:
; WRONG-NEXT: %v1 = alloca i8, align 1
; WRONG-NEXT: br label %tailrecurse
; WRONG-EMPTY:
; WRONG-NEXT: tailrecurse:{{.*}}
; WRONG-NEXT: %a.tr = phi i8 [ %a, %entry ], [ %b.tr, %bb1 ]
; WRONG-NEXT: %b.tr = phi i8 [ %b, %entry ], [ 0, %bb1 ]
; WRONG-NEXT: %v2 = icmp eq i8 %a.tr, 0
; WRONG-NEXT: br i1 %v2, label %bb2, label %bb1
; WRONG-EMPTY:
; WRONG-NEXT: bb1:{{.*}}
; WRONG-NEXT: store i8 0, ptr %v1, align 1
; WRONG-NEXT: call void @llvm.lifetime.end.p0(ptr %v1)
; WRONG-NEXT: br label %tailrecurse
; WRONG-EMPTY:
; WRONG-NEXT: bb2:{{.*}}
; WRONG-NEXT: ret void
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "tailcallelim", "effort": "quick"}, "verdict": "miscompile", "blame": "llvm", "signature": "tailcallelim: undefined behaviour, in code with call, lifetime.end", "llvm": "22.1.0", "status": "open", "note": "A recursive call becomes a loop although the slot's lifetime ends after it and is never started again.", "triage": {"harm": "poison", "confirmed": "LangRef, 'llvm.lifetime.end' Intrinsic: the object is dead after it, and the next turn stores to it", "from_c": "Not reached: clang starts every lifetime that it ends", "found": "campaign", "tracker": "none found"}}

declare void @llvm.lifetime.end.p0(ptr)

define void @f(i8 %a, i8 %b) {
entry:
  %v1 = alloca i8
  %v2 = icmp eq i8 %a, 0
  br i1 %v2, label %bb2, label %bb1

bb1:
  store i8 0, ptr %v1
  call void @f(i8 %b, i8 0)
  call void @llvm.lifetime.end.p0(ptr %v1)
  ret void

bb2:
  ret void
}
