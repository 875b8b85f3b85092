; RUN: opt -passes=loop-reduce -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: declare i8 @llvm.usub.sat.i8(i8, i8) #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: define i8 @f(i1 %a6, i8 %a8) {
; WRONG-NEXT: entry:
; WRONG-NEXT: %0 = zext i1 %a6 to i8
; WRONG-NEXT: %umin = call i8 @llvm.umin.i8(i8 %a8, i8 %0)
; WRONG-NEXT: %1 = sub i8 %0, %umin
; WRONG-NEXT: br label %loop3
; WRONG-EMPTY:
; WRONG-NEXT: loop3:{{.*}}
; WRONG-NEXT: br i1 false, label %loop3, label %exit1
; WRONG-EMPTY:
; WRONG-NEXT: exit1:{{.*}}
; WRONG-NEXT: ret i8 %1
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: ; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
; WRONG-NEXT: declare i8 @llvm.umin.i8(i8, i8) #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "loop-reduce"}, "verdict": "miscompile", "blame": "llvm", "signature": "loop-reduce: wrong for an undef argument, rewriting saturation", "llvm": "22.1.0", "status": "open", "note": "A saturating subtraction is expanded as a difference with a minimum, so an operand that may be undef is used twice.", "triage": {"harm": "poison", "confirmed": "LangRef, Undefined Values: each use of undef may differ, so the minimum and the difference need not see one value", "from_c": "Not reached: it takes an undef operand, and to compute with an uninitialised value is undefined in C", "found": "campaign", "tracker": "none found"}}

declare i8 @llvm.usub.sat.i8(i8, i8)

define i8 @f(i1 %a6, i8 %a8) {
entry:
  br label %loop3

loop3:
  %carried5 = phi i8 [ 0, %entry ], [ %v10, %loop3 ]
  %v7 = zext i1 %a6 to i8
  %v9 = call i8 @llvm.usub.sat.i8(i8 %v7, i8 %a8)
  %v10 = add i8 %carried5, %v9
  br i1 false, label %loop3, label %exit1

exit1:
  ret i8 %v10
}
