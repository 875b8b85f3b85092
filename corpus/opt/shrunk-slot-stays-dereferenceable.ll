; RUN: opt -passes=attributor -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define i8 @f(ptr nofree noundef nonnull readonly captures(none) dereferenceable(1) %a) #{{[0-9]+}} {
; WRONG-NEXT: entry:
; WRONG-NEXT: %v1 = load i8, ptr %a, align 1
; WRONG-NEXT: ret i8 %v1
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: ; Function Attrs: mustprogress nofree norecurse nosync nounwind willreturn memory(none)
; WRONG-NEXT: define i8 @f1() #{{[0-9]+}} {
; WRONG-NEXT: entry:
; WRONG-NEXT: %v11 = alloca i8, align 2
; WRONG-NEXT: %v2 = call i8 @f(ptr noalias nofree noundef nonnull readonly align 2 captures(none) dereferenceable(2) %v11) #{{[0-9]+}}
; WRONG-NEXT: ret i8 %v2
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: read) }
; WRONG-NEXT: attributes #{{[0-9]+}} = { mustprogress nofree norecurse nosync nounwind willreturn memory(none) }
; WRONG-NEXT: attributes #{{[0-9]+}} = { nofree nosync nounwind willreturn memory(read) }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "attributor", "effort": "quick"}, "verdict": "miscompile", "blame": "llvm", "signature": "attributor: unjustified dereferenceable, in code with call", "llvm": "22.1.0", "status": "open", "note": "A slot is shrunk to the bytes that are used, and a call is told that all of the old ones are dereferenceable.", "triage": {"harm": "poison", "confirmed": "LangRef, Parameter Attributes: dereferenceable(2) needs two bytes, and the slot has one", "from_c": "Not reached: the pass is not part of -O2", "found": "campaign", "tracker": "none found"}}

define i8 @f(ptr %a) {
entry:
  %v1 = load i8, ptr %a
  ret i8 %v1
}

define i8 @f1() {
entry:
  %v1 = alloca i16
  %v2 = call i8 @f(ptr %v1)
  ret i8 %v2
}
