; A volatile copy may become any number of volatile accesses, which find what it would have found.
define i8 @src(ptr %to, ptr %from) {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 2, i1 true)
  %last = load volatile i8, ptr %from
  ret i8 %last
}

define i8 @tgt(ptr %to, ptr %from) {
  %first = load volatile i8, ptr %from
  store volatile i8 %first, ptr %to
  %from.next = getelementptr i8, ptr %from, i64 1
  %to.next = getelementptr i8, ptr %to, i64 1
  %second = load volatile i8, ptr %from.next
  store volatile i8 %second, ptr %to.next
  %last = load volatile i8, ptr %from
  ret i8 %last
}
