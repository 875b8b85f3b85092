; RUN: opt -passes=bdce -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: declare i8 @llvm.fshr.i8(i8, i8, i8) #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: define i8 @f(i8 %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: %v1 = call range(i8 127, -1) i8 @llvm.fshr.i8(i8 0, i8 0, i8 1)
; WRONG-NEXT: %v2 = and i8 %v1, 1
; WRONG-NEXT: ret i8 %v2
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "bdce"}, "verdict": "miscompile", "blame": "llvm", "signature": "bdce: unjustified range, in code with funnel shift", "llvm": "22.1.0", "status": "open", "note": "An operand whose bits nothing needs becomes zero, and the call that uses it keeps a range that then fails.", "triage": {"harm": "poison", "confirmed": "LangRef, Parameter Attributes: a result outside its range is poison, and 0 is outside", "from_c": "Not reached with population counts, the calls that -O2 gives a range: those ranges hold for every operand", "found": "campaign", "tracker": "none found"}}

declare i8 @llvm.fshr.i8(i8, i8, i8)

define i8 @f(i8 %a) {
entry:
  %v1 = call range(i8 127, -1) i8 @llvm.fshr.i8(i8 %a, i8 0, i8 1)
  %v2 = and i8 %v1, 1
  ret i8 %v2
}
