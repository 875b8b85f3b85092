; RUN: opt -passes=attributor-cgscc -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define internal i8 @f(ptr nofree noundef nonnull readonly captures(none) dereferenceable(1) %a) #{{[0-9]+}} {
; WRONG-NEXT: entry:
; WRONG-NEXT: %v1 = load i8, ptr %a, align 1, !invariant.load !{{[0-9]+}}
; WRONG-NEXT: ret i8 %v1
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: ; Function Attrs: mustprogress nofree nosync nounwind willreturn memory(argmem: readwrite)
; WRONG-NEXT: define i8 @f1(ptr nofree noundef nonnull captures(none) dereferenceable(1) %a) #{{[0-9]+}} {
; WRONG-NEXT: entry:
; WRONG-NEXT: %v1 = call i8 @f(ptr nofree noundef nonnull readonly captures(none) dereferenceable(1) %a) #{{[0-9]+}}
; WRONG-NEXT: store i8 0, ptr %a, align 1
; WRONG-NEXT: ret i8 %v1
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: read) }
; WRONG-NEXT: attributes #{{[0-9]+}} = { mustprogress nofree nosync nounwind willreturn memory(argmem: readwrite) }
; WRONG-NEXT: attributes #{{[0-9]+}} = { nofree willreturn memory(read) }
; WRONG-EMPTY:
; WRONG-NEXT: !{{[0-9]+}} = !{}
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "attributor-cgscc", "effort": "quick"}, "verdict": "miscompile", "blame": "llvm", "signature": "attributor: unjustified !invariant.load, in code with call", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/issues/147706", "note": "A load gets !invariant.load if its function does not write the memory, although a caller does.", "triage": {"harm": "poison", "component": "attributor", "confirmed": "LangRef, 'load' Instruction: with !invariant.load the memory must hold one value wherever it is dereferenceable", "from_c": "Not reached: the pass is not part of -O2", "found": "campaign"}}

define internal i8 @f(ptr %a) {
entry:
  %v1 = load i8, ptr %a
  ret i8 %v1
}

define i8 @f1(ptr %a) {
entry:
  %v1 = call i8 @f(ptr %a)
  store i8 0, ptr %a
  ret i8 %v1
}
