; RUN: opt -passes=sroa -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define void @f(ptr %out, <3 x i32> noundef %v) {
; WRONG-NEXT: %slot.sroa.2 = alloca [2 x i8], align 4
; WRONG-NEXT: %slot = alloca <3 x i32>, align 16
; WRONG-NEXT: store <3 x i32> %v, ptr %slot, align 16
; WRONG-NEXT: %slot.sroa.2.2.out.sroa_idx = getelementptr inbounds i8, ptr %out, i64 10
; WRONG-NEXT: call void @llvm.memcpy.p0.p0.i64(ptr align 1 %slot.sroa.2.2.out.sroa_idx, ptr align 4 %slot.sroa.2, i64 2, i1 false)
; WRONG-NEXT: ret void
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: ; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: readwrite)
; WRONG-NEXT: declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
; difftest: {"format": 1, "target": "sroa", "settings": {"mode": "modify-cfg"}, "verdict": "miscompile", "blame": "llvm", "signature": "data is lost from a slot whose type has tail padding", "llvm": "22.1.0", "status": "open", "note": "A memcpy that reaches into the tail padding of the slot's type is cut in two; the slot is reused for the first part, whose copy is then deleted with the original.", "triage": {"harm": "value", "confirmed": "native: the C program prints 0, not -64", "from_c": "A memcpy from a long double that reaches into its padding.", "found": "campaign", "tracker": "none found"}}

define void @f(ptr %out, <3 x i32> noundef %v) {
  %slot = alloca <3 x i32>
  store <3 x i32> %v, ptr %slot
  %from = getelementptr i8, ptr %slot, i64 2
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %from, i64 12, i1 false)
  ret void
}

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
