; The source's value is not known, yet it cannot be just anything.
@one = constant [1 x i8] c"\01"
@two = constant [1 x i8] c"\02"
declare i32 @memcmp(ptr, ptr, i64)
declare i1 @llvm.is.fpclass.f32(float, i32)

define i1 @src_nan() {
  %x = fadd float 0x7FF0100000000000, 1.0
  %y = fmul float %x, 2.0
  %r = call i1 @llvm.is.fpclass.f32(float %y, i32 3)
  ret i1 %r
}
define i1 @tgt_nan() {
  ret i1 false
}

define float @src_payload() {
  %r = fadd float 0x7FF0100000000000, 1.0
  ret float %r
}
define float @tgt_payload() {
  ret float 0x7FF0000000000000
}

define i32 @src_order() {
  %r = call i32 @memcmp(ptr @two, ptr @one, i64 1)
  ret i32 %r
}
define i32 @tgt_order() {
  ret i32 0
}

define i8 @src_few() {
  %bits = and i8 undef, 3
  %r = mul i8 %bits, 5
  ret i8 %r
}
define i8 @tgt_few() {
  ret i8 11
}

define i32 @src_remainder() {
  %r = srem i32 undef, -10
  ret i32 %r
}
define i32 @tgt_remainder() {
  ret i32 10
}

define float @src_whole() {
  %r = sitofp i32 undef to float
  ret float %r
}
define float @tgt_whole() {
  ret float 0.5
}

define i64 @src_address() {
  %slot = alloca i64, align 8
  %p = getelementptr i8, ptr %slot, i64 3
  %at = ptrtoint ptr %p to i64
  %r = and i64 %at, 15
  ret i64 %r
}
define i64 @tgt_address() {
  ret i64 4
}
