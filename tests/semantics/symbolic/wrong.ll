; No @tgtX refines its @srcX, in ways that a simpler encoding would overlook.
declare void @use(i32)
declare void @take(ptr)
declare void @llvm.lifetime.end.p0(ptr)

; Each use of undef may differ.
define i8 @src_undef_used_twice(i8 %x) {
  %r = shl i8 %x, 1
  ret i8 %r
}
define i8 @tgt_undef_used_twice(i8 %x) {
  %r = add i8 %x, %x
  ret i8 %r
}

; So may each use of what was loaded.
define i8 @src_undef_in_memory(ptr %p) {
  %x = load i8, ptr %p
  %r = shl i8 %x, 1
  ret i8 %r
}
define i8 @tgt_undef_in_memory(ptr %p) {
  %x = load i8, ptr %p
  %r = add i8 %x, %x
  ret i8 %r
}

; One value may not become several.
define i8 @src_freeze_dropped() {
  %r = freeze i8 undef
  ret i8 %r
}
define i8 @tgt_freeze_dropped() {
  ret i8 undef
}

; Nor in memory.
define void @src_freeze_in_memory(ptr %p) {
  %r = freeze i16 undef
  store i16 %r, ptr %p
  ret void
}
define void @tgt_freeze_in_memory(ptr %p) {
  store i16 undef, ptr %p
  ret void
}

; The two bytes were equal.
define void @src_bytes_untied(ptr %p) {
  %r = sext i1 undef to i16
  store i16 %r, ptr %p
  ret void
}
define void @tgt_bytes_untied(ptr %p) {
  store i16 undef, ptr %p
  ret void
}

; To branch on it is undefined.
define void @src_branch_on_undef(i1 noundef %c) {
  ret void
}
define void @tgt_branch_on_undef(i1 noundef %c) {
  %u = or i1 %c, undef
  br i1 %u, label %a, label %a
a:
  ret void
}

; A NaN comes from an operand.
define half @src_nan_payload() {
  %r = fdiv half 0.0, 0.0
  ret half %r
}
define half @tgt_nan_payload() {
  ret half 0xH7E01
}

; A select on NaN is no arithmetic.
define half @src_nan_replaced(half %x) {
  %r = fadd half %x, 1.0
  %n = fcmp uno half %r, 0.0
  %s = select i1 %n, half 1.0, half %r
  %t = fmul half %s, 2.0
  ret half %t
}
define half @tgt_nan_replaced(half %x) {
  %r = fadd half %x, 1.0
  %t = fmul half %r, 2.0
  ret half %t
}

; The target may now be rewritten.
define half @src_gains_reassoc(half %x) {
  %r = fadd half %x, 1.0
  ret half %r
}
define half @tgt_gains_reassoc(half %x) {
  %r = fadd reassoc half %x, 1.0
  ret half %r
}

; Equal addresses may be in different objects.
define ptr @src_provenance(ptr noundef %p, ptr noundef %q) {
  %c = icmp eq ptr %p, %q
  %r = select i1 %c, ptr %p, ptr %q
  ret ptr %r
}
define ptr @tgt_provenance(ptr noundef %p, ptr noundef %q) {
  ret ptr %q
}

; An integer has no provenance.
define ptr @src_through_an_integer(ptr noundef %p) {
  %i = ptrtoint ptr %p to i64
  %r = inttoptr i64 %i to ptr
  ret ptr %r
}
define ptr @tgt_through_an_integer(ptr noundef %p) {
  ret ptr %p
}

; The callee may free it.
define void @src_load_after_call(ptr %p) {
  %x = load i8, ptr %p
  call void @use(i32 0)
  ret void
}
define void @tgt_load_after_call(ptr %p) {
  call void @use(i32 0)
  %x = load i8, ptr %p
  ret void
}

; The callee reads it.
define void @src_escaped_local() {
  %a = alloca i8
  store i8 1, ptr %a
  call void @take(ptr %a)
  ret void
}
define void @tgt_escaped_local() {
  %a = alloca i8
  call void @take(ptr %a)
  ret void
}

; The callee may write it.
define void @src_ended_early() {
  %a = alloca i8
  store i8 poison, ptr %a
  call void @take(ptr %a)
  ret void
}
define void @tgt_ended_early() {
  %a = alloca i8
  call void @llvm.lifetime.end.p0(ptr %a)
  call void @take(ptr %a)
  ret void
}

; A tail call may not use the stack.
define void @src_gains_tail() {
  %a = alloca i8
  call void @take(ptr %a)
  ret void
}
define void @tgt_gains_tail() {
  %a = alloca i8
  tail call void @take(ptr %a)
  ret void
}

; The callee may throw.
define void @src_call_gains_nounwind() {
  call void @use(i32 0)
  ret void
}
define void @tgt_call_gains_nounwind() {
  call void @use(i32 0) nounwind
  ret void
}

; Or free.
define void @src_call_gains_nofree() {
  call void @use(i32 0)
  ret void
}
define void @tgt_call_gains_nofree() {
  call void @use(i32 0) nofree
  ret void
}

; The promise is the same, but only the target breaks it.
define void @src_new_load_under_noalias(ptr noalias %p, ptr dereferenceable(1) %q) {
  store i8 0, ptr %p
  ret void
}
define void @tgt_new_load_under_noalias(ptr noalias %p, ptr dereferenceable(1) %q) {
  store i8 0, ptr %p
  %x = load i8, ptr %q
  ret void
}

; Likewise.
define ptr @src_poison_captures(ptr captures(none) %p) {
  ret ptr poison
}
define ptr @tgt_poison_captures(ptr captures(none) %p) {
  ret ptr %p
}

; The memory may change.
define i8 @src_gains_invariant_load(ptr %p) {
  store i8 0, ptr %p
  %x = load i8, ptr %p
  ret i8 %x
}
define i8 @tgt_gains_invariant_load(ptr %p) {
  store i8 0, ptr %p
  %x = load i8, ptr %p, !invariant.load !{}
  ret i8 %x
}

; An i1 is read only where one was stored.
define i1 @src_odd_load(ptr %p) {
  store i8 1, ptr %p
  ret i1 true
}
define i1 @tgt_odd_load(ptr %p) {
  store i8 1, ptr %p
  %x = load i1, ptr %p
  ret i1 %x
}

; It differs only beyond the bound on loops.
define i1 @src_late_turn(i8 noundef %n) {
  br label %loop
loop:
  %i = phi i8 [ 0, %0 ], [ %j, %loop ]
  %j = add i8 %i, 1
  %c = icmp eq i8 %i, %n
  br i1 %c, label %exit, label %loop
exit:
  %r = icmp eq i8 %i, 200
  ret i1 %r
}
define i1 @tgt_late_turn(i8 noundef %n) {
  ret i1 false
}

; It writes through a pointer that may be either.
define void @src_gains_readonly(ptr %p, ptr %q, i1 %c) {
  %r = select i1 %c, ptr %p, ptr %q
  store i8 0, ptr %r
  ret void
}
define void @tgt_gains_readonly(ptr %p, ptr readonly %q, i1 %c) {
  %r = select i1 %c, ptr %p, ptr %q
  store i8 0, ptr %r
  ret void
}

; A string may be longer than the bound on loops.
declare i64 @strlen(ptr)
define i1 @src_long_string(ptr %p) {
  %n = call i64 @strlen(ptr %p)
  %r = icmp ugt i64 %n, 100
  ret i1 %r
}
define i1 @tgt_long_string(ptr %p) {
  ret i1 false
}

; A local is gone when the function returns.
define ptr @src_dangling() {
  %a = alloca i8
  ret ptr %a
}
define dereferenceable(1) ptr @tgt_dangling() {
  %a = alloca i8
  ret ptr %a
}

; No placing of these exists, which must not make a proof.
define i8 @src_no_room() {
  ret i8 0
}
define i8 @tgt_no_room() {
  %a = alloca i8, i64 9000000000000000000
  %b = alloca i8, i64 9000000000000000000
  %c = alloca i8, i64 9000000000000000000
  ret i8 1
}

; To compare bytes that were never written is not undefined behaviour.
declare i32 @memcmp(ptr, ptr, i64)
define void @src_compares_undef() {
  %a = alloca i16
  %r = call i32 @memcmp(ptr %a, ptr %a, i64 2)
  ret void
}
define void @tgt_compares_undef() {
  unreachable
}

; Either call alone could be matched, but one frozen value must serve both.
define void @src_one_choice_for_two() {
  %x = freeze i32 poison
  call void @use(i32 %x)
  call void @use(i32 %x)
  ret void
}
define void @tgt_one_choice_for_two() {
  call void @use(i32 1)
  call void @use(i32 2)
  ret void
}

declare <2 x i8> @llvm.masked.load.v2i8.p0(ptr, <2 x i1>, <2 x i8>)
define <2 x i8> @src_lane_off(ptr %p) {
  %r = call <2 x i8> @llvm.masked.load.v2i8.p0(ptr %p, <2 x i1> <i1 1, i1 0>, <2 x i8> poison)
  ret <2 x i8> %r
}
define <2 x i8> @tgt_lane_off(ptr %p) {
  %r = load <2 x i8>, ptr %p, align 1
  ret <2 x i8> %r
}

declare float @llvm.canonicalize.f32(float)
define float @src_stays_signalling(float %x) {
  %r = call float @llvm.canonicalize.f32(float %x)
  ret float %r
}
define float @tgt_stays_signalling(float %x) {
  ret float %x
}
