; Each source makes a promise, or has an effect, of a less common kind.
declare void @llvm.sideeffect()
declare i8 @first()
declare i8 @second()
declare void @take(ptr)
declare ptr @malloc(i64)
declare i32 @memcmp(ptr, ptr, i64)
!0 = !{ptr @first, ptr @second}

define void @src_effect() {
  call void @llvm.sideeffect()
  call void @llvm.sideeffect()
  ret void
}
define void @tgt_effect() {
  ret void
}

define i8 @src_callees(ptr %f) {
  %r = call i8 %f(), !callees !0
  ret i8 %r
}
define i8 @tgt_callees(ptr %f) {
  %r = call i8 @first()
  ret i8 %r
}

define void @src_dead(ptr dead_on_return(2) %p) {
  store i32 0, ptr %p
  ret void
}
define void @tgt_dead(ptr dead_on_return(2) %p) {
  ret void
}

define ptr @src_huge() {
  %r = call ptr @malloc(i64 -1)
  ret ptr %r
}
define ptr @tgt_huge() {
  ret ptr undef
}

define void @src_new(ptr %p) {
  %q = call nonnull ptr @malloc(i64 1)
  call void @take(ptr %q)
  ret void
}
define void @tgt_new(ptr %p) {
  call void @take(ptr %p)
  ret void
}

define i32 @src_unset() {
  %p = alloca i32
  %r = call i32 @memcmp(ptr %p, ptr %p, i64 4)
  ret i32 %r
}
define i32 @tgt_unset() {
  unreachable
}

define i32 @src_arguments(...) {
  %list = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  %r = va_arg ptr %list, i32
  ret i32 %r
}
define i32 @tgt_arguments(...) {
  %list = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  %r = va_arg ptr %list, i32
  %more = va_arg ptr %list, i32
  ret i32 %r
}
declare void @llvm.va_start.p0(ptr)
