; difftest: {"format": 1, "target": "sroa", "status": "fixed", "upstream": "https://github.com/llvm/llvm-project/issues/64081", "note": "A memcpy from a field typed i3 copied only three bits of its byte. LLVM 16 has this fault."}

; A slot declared as i3 but written as i7 is copied out with only its low three bits; @main must return 109.
@out = global [4 x i8] zeroinitializer
declare void @llvm.memcpy.p0i8.p0i8.i64(i8*, i8*, i64, i1)
define i32 @main() {
  %slot = alloca { i3, i8, i16 }
  %raw = bitcast { i3, i8, i16 }* %slot to i8*
  %dst = bitcast [4 x i8]* @out to i8*
  %field = bitcast i8* %raw to i7*
  store i7 109, i7* %field
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* %dst, i8* %raw, i64 4, i1 false)
  %back = bitcast i8* %dst to i7*
  %v = load i7, i7* %back
  %wide = zext i7 %v to i32
  ret i32 %wide
}
