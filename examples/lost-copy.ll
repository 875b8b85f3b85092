; LLVM 22's SROA deletes the memcpy, whose source runs into the padding after the vector.
define i32 @store_tail(ptr %out, <3 x i32> noundef %v, i32 noundef %bias, i1 noundef %wanted) {
entry:
  %slot = alloca <3 x i32>
  %total = alloca i32
  store i32 %bias, ptr %total
  store <3 x i32> %v, ptr %slot
  br i1 %wanted, label %copy, label %done

copy:
  %from = getelementptr i8, ptr %slot, i64 2
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %from, i64 12, i1 false)
  %old = load i32, ptr %total
  %new = add i32 %old, 12
  store i32 %new, ptr %total
  br label %done

done:
  %result = load i32, ptr %total
  ret i32 %result
}
