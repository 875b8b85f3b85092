; RUN: opt -passes=newgvn -S %s
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "newgvn"}, "verdict": "crash", "blame": "llvm", "signature": "assertion in NewGVN::verifyIterationSettled: Value number changed after main loop completed!", "llvm": "22.1.0", "status": "open", "note": "A division by a loop's counter gets another value number when NewGVN checks that they have settled."}

; RUN: opt -passes=newgvn -S %s
declare void @use(i32)

define i32 @f(i8 %a) {
entry:
  %wide = zext i8 %a to i32
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %same = select i1 false, i32 %i, i32 %wide
  br label %latch

latch:
  %first = udiv i32 %same, %i
  %next = add i32 %i, 1
  %second = udiv i32 %same, %next
  call void @use(i32 %second)
  br i1 false, label %exit, label %loop

exit:
  ret i32 %first
}
