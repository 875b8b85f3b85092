; RUN: opt -passes=slp-vectorizer -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: declare i8 @llvm.smax.i8(i8, i8) #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: define i8 @f(i8 %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: %0 = insertelement <2 x i8> <i8 poison, i8 0>, i8 %a, i32 0
; WRONG-NEXT: %1 = shl <2 x i8> zeroinitializer, %0
; WRONG-NEXT: %2 = call <2 x i8> @llvm.smax.v2i8(<2 x i8> <i8 0, i8 1>, <2 x i8> %1)
; WRONG-NEXT: %3 = extractelement <2 x i8> %2, i32 0
; WRONG-NEXT: %4 = extractelement <2 x i8> %2, i32 1
; WRONG-NEXT: %v7 = add i8 %3, %4
; WRONG-NEXT: ret i8 %v7
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: ; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
; WRONG-NEXT: declare <2 x i8> @llvm.smax.v2i8(<2 x i8>, <2 x i8>) #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "slp-vectorizer"}, "verdict": "miscompile", "blame": "llvm", "signature": "slp-vectorizer: a wrong value, rewriting min/max, shift", "llvm": "22.1.0", "status": "open", "note": "An addition to zero joins a bundle of shifts with its operands in the same order, so zero is shifted by the value.", "triage": {"harm": "value", "confirmed": "native: it returns 1 after the pass, and 3 before", "from_c": "Not reached with copies beside shifts, products or masks: -O2 removes an addition of zero before this pass", "found": "campaign", "tracker": "none found"}}

declare i8 @llvm.smax.i8(i8, i8)

define i8 @f(i8 %a) {
entry:
  %v1 = add i8 0, %a
  %v2 = add i8 0, 1
  %v3 = ashr i8 0, 0
  %v4 = call i8 @llvm.smax.i8(i8 %v3, i8 %v1)
  %v5 = shl i8 0, 0
  %v6 = call i8 @llvm.smax.i8(i8 %v2, i8 %v5)
  %v7 = add i8 %v4, %v6
  ret i8 %v7
}
