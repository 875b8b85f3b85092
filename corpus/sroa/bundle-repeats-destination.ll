; difftest: {"format": 1, "target": "sroa", "settings": {"mode": "preserve-cfg"}, "status": "fixed", "note": "The model gave up on a slot in a memset's bundle, which LLVM rewrites if it is also the destination."}

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define void @f() {
entry:
  %v1 = alloca i16
  call void @llvm.memset.p0.i64(ptr %v1, i8 0, i64 1, i1 false) [ "deopt"(ptr %v1) ]
  ret void
}
