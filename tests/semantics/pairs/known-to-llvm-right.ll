; Each turns on something that LLVM takes for granted.
declare ptr @llvm.invariant.start.p0(i64, ptr)

define linkonce void @replaceable() alwaysinline {
  ret void
}
define void @src_always_inlined() {
  call void @replaceable()
  ret void
}
define void @tgt_always_inlined() {
  ret void
}

define float @src_flag_on_the_last(float %x) {
  %sum = fadd float %x, 2.0
  %r = fsub reassoc nsz float %sum, 2.0
  ret float %r
}
define float @tgt_flag_on_the_last(float %x) {
  ret float %x
}

define i32 @src_after_acquire(ptr %p) {
  %a = load atomic i32, ptr %p acquire, align 4
  %b = load i32, ptr %p
  ret i32 %b
}
define i32 @tgt_after_acquire(ptr %p) {
  %a = load atomic i32, ptr %p acquire, align 4
  ret i32 %a
}

define ptr @src_handle(ptr dereferenceable(1) %p) {
  %handle = call ptr @llvm.invariant.start.p0(i64 1, ptr %p)
  ret ptr %handle
}
define ptr @tgt_handle(ptr dereferenceable(1) %p) {
  ret ptr poison
}

define void @src_null(i1 noundef %c) {
  br i1 %c, label %bad, label %good
bad:
  store ptr addrspace(1) null, ptr null
  ret void
good:
  ret void
}
define void @tgt_null(i1 noundef %c) {
  ret void
}

define void @src_inner_loop(i1 noundef %stays) {
  br label %outer
outer:
  br label %inner
inner:
  br i1 %stays, label %inner, label %latch
latch:
  br i1 false, label %outer, label %exit, !llvm.loop !0
exit:
  ret void
}
define void @tgt_inner_loop(i1 noundef %stays) {
  ret void
}
!0 = distinct !{!0, !{!"llvm.loop.mustprogress"}}

declare float @llvm.fabs.f32(float)
define float @src_sign_stays_clear(float %x) {
  %size = call nsz float @llvm.fabs.f32(float %x)
  %r = call float @llvm.fabs.f32(float %size)
  ret float %r
}
define float @tgt_sign_stays_clear(float %x) {
  %r = call nsz float @llvm.fabs.f32(float %x)
  ret float %r
}

define float @src_cancelled(float %x) {
  %less = fsub nsz float %x, 1.0
  %r = fsub float %less, -0.0
  ret float %r
}
define float @tgt_cancelled(float %x) {
  %r = fadd nsz float %x, -1.0
  ret float %r
}

define void @overwrite(ptr byval(i8) %first, ptr byval(i8) %second) {
  store i8 1, ptr %first
  ret void
}
define void @src_two_copies(ptr %p) {
  call void @overwrite(ptr byval(i8) %p, ptr byval(i8) %p)
  ret void
}
define void @tgt_two_copies(ptr %p) {
  tail call void @overwrite(ptr byval(i8) %p, ptr byval(i8) %p)
  ret void
}
