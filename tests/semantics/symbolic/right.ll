; Each @srcX is refined by @tgtX, and the prover shows it.
@g = global i32 0
@h = global i32 0
@table = constant [3 x i8] [i8 5, i8 7, i8 9]
declare void @use(i32)
declare void @take(ptr)
declare i32 @pure(i32) memory(none) nounwind willreturn
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define i64 @src_wide(i64 %x, i64 %y) {
  %a = and i64 %x, %y
  %b = or i64 %x, %y
  %r = add i64 %a, %b
  ret i64 %r
}
define i64 @tgt_wide(i64 %x, i64 %y) {
  %r = add i64 %x, %y
  ret i64 %r
}

define i8 @src_undef(i8 %x) {
  %r = add i8 %x, undef
  ret i8 %r
}
define i8 @tgt_undef(i8 %x) {
  ret i8 42
}

define i8 @src_freeze(i8 %x) {
  %a = add nsw i8 %x, 1
  %r = freeze i8 %a
  ret i8 %r
}
define i8 @tgt_freeze(i8 %x) {
  %f = freeze i8 %x
  %r = add i8 %f, 1
  ret i8 %r
}

define float @src_float(float %x, float %y) {
  %n = fneg float %x
  %m = fmul float %n, %y
  %r = fneg float %m
  ret float %r
}
define float @tgt_float(float %x, float %y) {
  %r = fmul float %y, %x
  ret float %r
}

define i32 @src_globals() {
  store i32 1, ptr @g
  store i32 2, ptr @h
  %r = load i32, ptr @g
  ret i32 %r
}
define i32 @tgt_globals() {
  store i32 2, ptr @h
  store i32 1, ptr @g
  ret i32 1
}

define i8 @src_table(i8 noundef %i) {
  %p = getelementptr inbounds i8, ptr @table, i8 %i
  %r = load i8, ptr %p
  ret i8 %r
}
define i8 @tgt_table(i8 noundef %i) {
  %d = shl i8 %i, 1
  %r = add i8 %d, 5
  ret i8 %r
}

define i32 @src_local(ptr %p) {
  %a = alloca i32
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %p, i64 4, i1 false)
  call void @use(i32 0)
  %r = load i32, ptr %a
  ret i32 %r
}
define i32 @tgt_local(ptr %p) {
  %r = load i32, ptr %p, align 1
  call void @use(i32 0)
  ret i32 %r
}

define void @src_fill(ptr %p, i64 %n) {
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 %n, i1 false)
  call void @llvm.memset.p0.i64(ptr %p, i8 2, i64 %n, i1 false)
  ret void
}
define void @tgt_fill(ptr %p, i64 %n) {
  call void @llvm.memset.p0.i64(ptr %p, i8 2, i64 %n, i1 false)
  ret void
}

define void @src_calls(i1 %c) {
  %dead = call i32 @pure(i32 3)
  br i1 %c, label %a, label %b
a:
  call void @use(i32 1)
  ret void
b:
  call void @use(i32 0)
  ret void
}
define void @tgt_calls(i1 %c) {
  %x = zext i1 %c to i32
  call void @use(i32 %x)
  ret void
}

define i8 @src_loop(i2 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i2 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i8 [ 0, %entry ], [ %more, %loop ]
  %next = add i2 %i, 1
  %more = add i8 %sum, 3
  %done = icmp eq i2 %i, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i8 %sum
}
define i8 @tgt_loop(i2 noundef %n) {
  %wide = zext i2 %n to i8
  %r = mul i8 %wide, 3
  ret i8 %r
}

define i32 @src_inherited(ptr noalias readonly captures(none) %p) memory(argmem: read) {
  %a = load i32, ptr %p
  %b = load i32, ptr %p
  %r = or i32 %a, %b
  ret i32 %r
}
define i32 @tgt_inherited(ptr noalias readonly captures(none) %p) memory(argmem: read) {
  %a = load i32, ptr %p
  ret i32 %a
}

define i8 @src_evident(ptr %p) {
  %a = load i8, ptr %p
  ret i8 %a
}
define i8 @tgt_evident(ptr readonly %p) memory(argmem: read) {
  %a = load i8, ptr %p
  ret i8 %a
}

@word = constant [4 x i8] c"abc\00"
declare ptr @memchr(ptr, i32, i64)
define ptr @src_string(i64 %n) {
  %r = call ptr @memchr(ptr @word, i32 98, i64 %n)
  ret ptr %r
}
define ptr @tgt_string(i64 %n) {
  %short = icmp ult i64 %n, 2
  %r = select i1 %short, ptr null, ptr getelementptr (i8, ptr @word, i64 1)
  ret ptr %r
}

; Each call may see other undef bits, so the source's choices are guessed call by call.
define i32 @src_many_uses(i32 %x, i32 %y) {
  %not = xor i32 %x, -1
  call void @use(i32 %not)
  %sum = add i32 %not, %y
  call void @use(i32 %sum)
  %r = add i32 %sum, 1
  ret i32 %r
}
define i32 @tgt_many_uses(i32 %x, i32 %y) {
  %not = xor i32 %x, -1
  call void @use(i32 %not)
  %sum = add i32 %y, %not
  call void @use(i32 %sum)
  %r = sub i32 %y, %x
  ret i32 %r
}

define double @src_selected_operand(i1 %c, double %x, double %y, double %z) {
  %a = fmul double %x, %y
  %b = fmul double %x, %z
  %r = select i1 %c, double %a, double %b
  ret double %r
}
define double @tgt_selected_operand(i1 %c, double %x, double %y, double %z) {
  %other = select i1 %c, double %y, double %z
  %r = fmul double %x, %other
  ret double %r
}

declare float @llvm.ldexp.f32.i32(float, i32)
define float @src_ldexp(float %x) {
  %r = call float @llvm.ldexp.f32.i32(float %x, i32 -148)
  ret float %r
}
define float @tgt_ldexp(float %x) {
  %r = fmul float %x, 0x36B0000000000000
  ret float %r
}

declare <2 x i8> @llvm.masked.load.v2i8.p0(ptr, <2 x i1>, <2 x i8>)
define <2 x i8> @src_masked(ptr %p, <2 x i8> %rest) {
  %r = call <2 x i8> @llvm.masked.load.v2i8.p0(ptr %p, <2 x i1> <i1 0, i1 1>, <2 x i8> %rest)
  ret <2 x i8> %r
}
define <2 x i8> @tgt_masked(ptr %p, <2 x i8> %rest) {
  %q = getelementptr i8, ptr %p, i64 1
  %x = load i8, ptr %q
  %r = insertelement <2 x i8> %rest, i8 %x, i64 1
  ret <2 x i8> %r
}

declare <2 x i32> @llvm.amdgcn.raw.buffer.load.v2i32(<4 x i32>, i32, i32, i32) memory(read) nounwind willreturn
declare i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32>, i32, i32, i32) memory(read) nounwind willreturn
define i32 @src_unused_lane(<4 x i32> %buffer, i32 %at) {
  %both = call <2 x i32> @llvm.amdgcn.raw.buffer.load.v2i32(<4 x i32> %buffer, i32 %at, i32 0, i32 0)
  %r = extractelement <2 x i32> %both, i64 1
  ret i32 %r
}
define i32 @tgt_unused_lane(<4 x i32> %buffer, i32 %at) {
  %next = add i32 %at, 4
  %r = call i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32> %buffer, i32 %next, i32 0, i32 0)
  ret i32 %r
}
