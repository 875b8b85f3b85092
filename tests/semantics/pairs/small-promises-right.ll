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
  call void @llvm.sideeffect()
  ret void
}

define i8 @src_callees(ptr %f) {
  %r = call i8 %f(), !callees !0
  ret i8 %r
}
define i8 @tgt_callees(ptr %f) {
  %is = icmp eq ptr %f, @first
  %g = select i1 %is, ptr @first, ptr @second
  %r = call i8 %g()
  ret i8 %r
}

define void @src_dead(ptr dead_on_return(2) %p) {
  store i32 0, ptr %p
  ret void
}
define void @tgt_dead(ptr dead_on_return(2) %p) {
  %q = getelementptr i8, ptr %p, i64 2
  store i16 0, ptr %q
  ret void
}

define ptr @src_huge() {
  %r = call ptr @malloc(i64 -1)
  ret ptr %r
}
define ptr @tgt_huge() {
  ret ptr null
}

define i32 @src_unset() {
  %p = alloca i32
  %r = call i32 @memcmp(ptr %p, ptr %p, i64 4)
  ret i32 %r
}
define i32 @tgt_unset() {
  ret i32 0
}

declare void @fill(ptr initializes((2, 6))) nounwind willreturn memory(argmem: readwrite)
define void @src_initialised(ptr %p) {
  call void @fill(ptr %p)
  ret void
}
define void @tgt_initialised(ptr initializes((2, 6)) %p) {
  call void @fill(ptr %p)
  ret void
}

define void @src_stored_back(ptr %p) {
  %x = load volatile i8, ptr %p
  store i8 %x, ptr %p
  ret void
}
define void @tgt_stored_back(ptr %p) {
  %x = load volatile i8, ptr %p
  ret void
}

define void @src_no_effect() {
  call void @llvm.sideeffect() memory(none)
  ret void
}
define void @tgt_no_effect() {
  ret void
}
