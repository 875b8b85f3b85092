; RUN: opt -passes=sroa -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define i8 @f(i1 noundef %c) {
; WRONG-NEXT: entry:
; WRONG-NEXT: br i1 %c, label %other, label %join
; WRONG-EMPTY:
; WRONG-NEXT: other:{{.*}}
; WRONG-NEXT: %p.sroa.speculate.load.other = load i8, ptr null, align 1
; WRONG-NEXT: br label %join
; WRONG-EMPTY:
; WRONG-NEXT: join:{{.*}}
; WRONG-NEXT: %p.sroa.speculated = phi i8 [ undef, %entry ], [ %p.sroa.speculate.load.other, %other ]
; WRONG-NEXT: call void @halt()
; WRONG-NEXT: ret i8 %p.sroa.speculated
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: ; Function Attrs: noreturn memory(none)
; WRONG-NEXT: declare void @halt() #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { noreturn memory(none) }
; difftest: {"format": 1, "target": "sroa", "verdict": "miscompile", "blame": "llvm", "signature": "a load is hoisted above a call that does not return", "llvm": "22.1.0", "status": "open", "note": "A load through a phi moves into the predecessors if nothing before it writes; whether a call before it returns is not asked.", "triage": {"harm": "value", "confirmed": "native: the C program dies of a segmentation fault, where it should wait", "from_c": "A load through one of two pointers, after a call that may loop for ever.", "found": "campaign", "tracker": "none found"}}

define i8 @f(i1 noundef %c) {
entry:
  %slot = alloca i8
  br i1 %c, label %other, label %join
other:
  br label %join
join:
  %p = phi ptr [ %slot, %entry ], [ null, %other ]
  call void @halt()
  %r = load i8, ptr %p
  ret i8 %r
}

declare void @halt() noreturn memory(none)
