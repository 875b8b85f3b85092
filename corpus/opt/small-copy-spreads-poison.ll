; RUN: opt '-passes=instcombine<no-verify-fixpoint>' -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: @g41 = external global i16
; WRONG-EMPTY:
; WRONG-NEXT: ; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: readwrite)
; WRONG-NEXT: declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: define void @f(ptr %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: %0 = load i16, ptr @g41, align 2
; WRONG-NEXT: store i16 %0, ptr %a, align 1
; WRONG-NEXT: ret void
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "instcombine<no-verify-fixpoint>"}, "verdict": "miscompile", "blame": "llvm", "signature": "instcombine: new poison, rewriting copy", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/issues/176685", "note": "A small memcpy becomes an integer load and store, so one poison byte spoils its neighbours.", "triage": {"harm": "poison", "confirmed": "LangRef, 'llvm.memcpy' Intrinsic: it copies bytes, where an integer load is poison if any byte is", "from_c": "Only in the IR of clang -O2, by a shuffle with an unspecified lane; the program runs right", "found": "campaign"}}

@g41 = external global i16

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define void @f(ptr %a) {
entry:
  %v1 = load i8, ptr @g41
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr @g41, i64 2, i1 false)
  ret void
}
