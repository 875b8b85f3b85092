; difftest: {"format": 1, "target": "sroa", "settings": {"mode": "modify-cfg"}, "status": "fixed", "note": "The model gave up on a slot in the bundle of a copy from another address space, which LLVM deletes as idle."}

; WRONG-EMPTY:
; WRONG-NEXT: ; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: write)
; WRONG-NEXT: declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: define void @f(ptr addrspace(1) %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: %v1.sroa.2.sroa.0 = alloca i8, align 1
; WRONG-NEXT: call void @llvm.memset.p0.i64(ptr align 1 %v1.sroa.2.sroa.0, i8 0, i64 1, i1 false)
; WRONG-NEXT: ret void
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
; WRONG-NEXT: attributes #{{[0-9]+}} = { nocallback nofree nounwind willreturn memory(argmem: write) }
; difftest: {"format": 1, "target": "sroa", "settings": {"mode": "modify-cfg"}, "verdict": "mismatch", "blame": "unknown", "signature": "alloca differs in its type", "llvm": "22.1.0"}

declare void @llvm.memcpy.p0.p1.i64(ptr, ptr addrspace(1), i64, i1)

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define void @f(ptr addrspace(1) %a) {
entry:
  %v1 = alloca i16
  %v2 = load i8, ptr %v1
  call void @llvm.memcpy.p0.p1.i64(ptr %v1, ptr addrspace(1) %a, i64 1, i1 false) [ "deopt"(ptr %v1) ]
  call void @llvm.memset.p0.i64(ptr %v1, i8 0, i64 2, i1 false)
  ret void
}
