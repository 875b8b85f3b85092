; RUN: opt -passes=sroa -S %s
; difftest: {"format": 1, "target": "sroa", "settings": {"mode": "modify-cfg"}, "verdict": "miscompile", "blame": "llvm", "signature": "data is lost from a slot whose type has tail padding", "llvm": "22.1.0", "status": "open", "note": "A memcpy that reaches into the tail padding of the slot's type is cut in two; the slot is reused for the first part, whose copy is then deleted with the original."}

define void @f(ptr %out, <3 x i32> noundef %v) {
  %slot = alloca <3 x i32>
  store <3 x i32> %v, ptr %slot
  %from = getelementptr i8, ptr %slot, i64 2
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %from, i64 12, i1 false)
  ret void
}

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
