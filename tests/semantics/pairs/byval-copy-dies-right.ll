; A callee's copy ends with the call, even if its address has escaped.
declare void @use(ptr)

define internal void @callee(ptr byval(i32) align 4 %copy) {
  call void @use(ptr %copy)
  ret void
}

define void @src(ptr %object) {
  call void @callee(ptr byval(i32) align 4 %object)
  call void @use(ptr null)
  ret void
}

define void @tgt(ptr %object) {
  %copy = alloca i32
  call void @llvm.lifetime.start.p0(ptr %copy)
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr %object, i64 4, i1 false)
  call void @use(ptr %copy)
  call void @llvm.lifetime.end.p0(ptr %copy)
  call void @use(ptr null)
  ret void
}
