; RUN: opt -passes=attributor-cgscc -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define internal i32 @second(i32 %0, i32 %1) #{{[0-9]+}} {
; WRONG-NEXT: %pair.priv = alloca [2 x i32], align 4
; WRONG-NEXT: store i32 %0, ptr %pair.priv, align 4
; WRONG-NEXT: %pair.priv.b4 = getelementptr i8, ptr %pair.priv, i64 4
; WRONG-NEXT: store i32 %1, ptr %pair.priv.b4, align 4
; WRONG-NEXT: %p = getelementptr i32, ptr %pair.priv, i64 1
; WRONG-NEXT: %r = load i32, ptr %p, align 4, !invariant.load !{{[0-9]+}}
; WRONG-NEXT: ret i32 %r
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: ; Function Attrs: mustprogress nofree nosync nounwind willreturn memory(argmem: read)
; WRONG-NEXT: define i32 @f(ptr nofree noundef nonnull readonly align 8 captures(none) dereferenceable(8) %pair) #{{[0-9]+}} {
; WRONG-NEXT: %1 = load i32, ptr %pair, align 8
; WRONG-NEXT: %pair.b4 = getelementptr i8, ptr %pair, i64 4
; WRONG-NEXT: %2 = load i32, ptr %pair.b4, align 8, !invariant.load !{{[0-9]+}}
; WRONG-NEXT: %r = call i32 @second(i32 %1, i32 %2) #{{[0-9]+}}
; WRONG-NEXT: ret i32 %r
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { mustprogress nofree norecurse nosync nounwind willreturn memory(none) }
; WRONG-NEXT: attributes #{{[0-9]+}} = { mustprogress nofree nosync nounwind willreturn memory(argmem: read) }
; WRONG-NEXT: attributes #{{[0-9]+}} = { nofree nosync willreturn }
; WRONG-EMPTY:
; WRONG-NEXT: !{{[0-9]+}} = !{}
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "attributor-cgscc"}, "verdict": "miscompile", "blame": "llvm", "signature": "attributor: undefined behaviour, in code with call", "llvm": "22.1.0", "status": "open", "note": "A byval argument is passed member by member, and each is loaded with the alignment of the whole.", "triage": {"harm": "poison", "component": "attributor", "confirmed": "LangRef, 'load' Instruction: overestimating the alignment is undefined behaviour, and byte 4 is loaded with align 8", "from_c": "Not reached: the pass is not part of -O2", "found": "campaign", "tracker": "none found"}}

; RUN: opt -passes='attributor-cgscc'  -S %s
define internal i32 @second(ptr byval([2 x i32]) align 8 %pair) {
  %p = getelementptr i32, ptr %pair, i64 1
  %r = load i32, ptr %p
  ret i32 %r
}

define i32 @f(ptr align 8 %pair) {
  %r = call i32 @second(ptr byval([2 x i32]) align 8 %pair)
  ret i32 %r
}
