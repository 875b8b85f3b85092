; RUN: opt -passes=indvars -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define i8 @f(i8 %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: br label %bb1
; WRONG-EMPTY:
; WRONG-NEXT: bb1:{{.*}}
; WRONG-NEXT: br i1 false, label %bb1, label %bb2
; WRONG-EMPTY:
; WRONG-NEXT: bb2:{{.*}}
; WRONG-NEXT: %0 = add i8 %a, -1
; WRONG-NEXT: %smin = call i8 @llvm.smin.i8(i8 %0, i8 0)
; WRONG-NEXT: %1 = sub i8 %0, %smin
; WRONG-NEXT: %2 = mul i8 %1, poison
; WRONG-NEXT: ret i8 %2
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: ; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
; WRONG-NEXT: declare i8 @llvm.smin.i8(i8, i8) #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "indvars", "effort": "quick"}, "verdict": "miscompile", "blame": "llvm", "signature": "indvars: new poison, rewriting arithmetic", "llvm": "22.1.0", "status": "open", "note": "A counter's value at the exit is computed as turns * step, so a poison step spoils it in a loop that never turns.", "triage": {"harm": "poison", "confirmed": "LangRef, Poison Values: a product with poison is poison even if the other factor is 0", "from_c": "Not reached: to add a step that is poison is already undefined in C", "found": "campaign", "tracker": "none found"}}

define i8 @f(i8 %a) {
entry:
  br label %bb1

bb1:
  %v1 = phi i8 [ %a, %entry ], [ %v3, %bb1 ]
  %v2 = phi i8 [ 0, %entry ], [ %v4, %bb1 ]
  %v3 = add i8 %v1, -1
  %v4 = add i8 %v2, poison
  %v5 = icmp sgt i8 %v3, 0
  br i1 %v5, label %bb1, label %bb2

bb2:
  ret i8 %v2
}
