; RUN: opt '-passes=instcombine<no-verify-fixpoint>' -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: @g = constant [3 x i8] c"123"
; WRONG-EMPTY:
; WRONG-NEXT: declare ptr @stpncpy(ptr, ptr, i64)
; WRONG-EMPTY:
; WRONG-NEXT: define void @f(ptr %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: call void @llvm.memcpy.p0.p0.i64(ptr noundef nonnull align 1 dereferenceable(3) %a, ptr noundef nonnull align 1 dereferenceable(4) @g, i64 3, i1 false)
; WRONG-NEXT: ret void
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: ; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: readwrite)
; WRONG-NEXT: declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "instcombine<no-verify-fixpoint>"}, "verdict": "miscompile", "blame": "llvm", "signature": "instcombine: unjustified dereferenceable, rewriting call", "llvm": "22.1.0", "status": "open", "note": "The source of a bounded string copy is declared dereferenceable up to a terminator that it does not have.", "triage": {"harm": "poison", "confirmed": "LangRef, Parameter Attributes: dereferenceable(4) on an object of 3 bytes is undefined behaviour", "from_c": "Only in the IR of clang -O2, by stpncpy from an array without a terminator; the program runs right", "found": "campaign", "tracker": "none found"}}

@g = constant [3 x i8] c"123"

declare ptr @stpncpy(ptr, ptr, i64)

define void @f(ptr %a) {
entry:
  %v1 = call ptr @stpncpy(ptr %a, ptr @g, i64 3)
  ret void
}
