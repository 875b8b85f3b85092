; RUN: opt -passes=sroa -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define void @f(ptr %out) {
; WRONG-NEXT: store <2 x i8> <i8 1, i8 poison>, ptr %out, align 2
; WRONG-NEXT: %slot.0.copyload = load i16, ptr %out, align 1
; WRONG-NEXT: store i16 %slot.0.copyload, ptr %out, align 1
; WRONG-NEXT: ret void
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: ; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: readwrite)
; WRONG-NEXT: declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
; difftest: {"format": 1, "target": "sroa", "settings": {"mode": "modify-cfg"}, "verdict": "miscompile", "blame": "llvm", "signature": "poison spreads when a copy becomes a load and a store", "llvm": "22.1.0", "status": "open", "note": "Poison is kept byte by byte in memory, but not in the values that replace it: a memcpy becomes a typed load and store, so one poison byte poisons its neighbours.", "triage": {"harm": "poison", "confirmed": "LangRef: Poison Values, by which bytes that hold no poison are not poison when they are loaded", "from_c": "Not reached in this form with a copy of a vector that has an unspecified lane", "found": "campaign", "tracker": "none found"}}

define void @f(ptr %out) {
  %slot = alloca i16
  store <2 x i8> <i8 1, i8 poison>, ptr %out
  call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr %out, i64 2, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %slot, i64 2, i1 false)
  ret void
}

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
