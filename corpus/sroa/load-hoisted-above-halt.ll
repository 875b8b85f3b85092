; RUN: opt -passes=sroa -S %s
; difftest: {"format": 1, "target": "sroa", "verdict": "miscompile", "blame": "llvm", "signature": "a load is hoisted above a call that does not return", "llvm": "22.1.0", "status": "open", "note": "A load through a phi moves into the predecessors if nothing before it writes; whether a call before it returns is not asked."}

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
