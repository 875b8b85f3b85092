; RUN: opt -passes=sroa -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define void @f() {
; WRONG-NEXT: %slot.sroa.0 = alloca [3 x i8], align 1
; WRONG-NEXT: %slot.sroa.0.1.from.sroa_idx1 = getelementptr inbounds i8, ptr %slot.sroa.0, i64 1
; WRONG-NEXT: call void @llvm.memmove.p0.p0.i64(ptr align 1 dereferenceable(4) %slot.sroa.0, ptr align 1 %slot.sroa.0.1.from.sroa_idx1, i64 2, i1 false)
; WRONG-NEXT: ret void
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: ; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: readwrite)
; WRONG-NEXT: declare void @llvm.memmove.p0.p0.i64(ptr writeonly captures(none), ptr readonly captures(none), i64, i1 immarg) #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
; difftest: {"format": 1, "target": "sroa", "verdict": "miscompile", "blame": "llvm", "signature": "a memory intrinsic keeps a dereferenceable size that its slot has lost", "llvm": "22.1.0", "status": "open", "note": "A memory intrinsic that is pointed at a smaller slot gets a new alignment, but keeps its dereferenceable size.", "triage": {"harm": "poison", "confirmed": "LangRef: Parameter Attributes, dereferenceable, now claims more bytes than the slot has", "from_c": "Not reached with a memmove within a local array: the attribute must exceed the length that is copied", "found": "campaign", "tracker": "none found"}}

define void @f() {
  %slot = alloca [4 x i8]
  %from = getelementptr i8, ptr %slot, i64 1
  call void @llvm.memmove.p0.p0.i64(ptr dereferenceable(4) %slot, ptr %from, i64 2, i1 false)
  ret void
}

declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
