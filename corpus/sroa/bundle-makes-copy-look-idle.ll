; RUN: opt -passes=sroa -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define void @f(ptr noundef %out) {
; WRONG-NEXT: ret void
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: ; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: readwrite)
; WRONG-NEXT: declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
; difftest: {"format": 1, "target": "sroa", "verdict": "miscompile", "blame": "llvm", "signature": "a bundle's operand is taken for an end of a memory intrinsic", "llvm": "22.1.0", "status": "open", "note": "Any use of a slot by a memory intrinsic is taken for one of its ends: a slot that is the source and in a bundle seems to be both, so the copy is deleted as idle.", "triage": {"harm": "value", "confirmed": "native: the byte is not copied", "from_c": "No: clang puts no such bundle on a memcpy.", "found": "campaign", "tracker": "none found"}}

define void @f(ptr noundef %out) {
  %slot = alloca i8
  store i8 1, ptr %slot
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %slot, i64 1, i1 false) [ "deopt"(ptr %slot) ]
  ret void
}

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
