; Each target is wrong, but the referee does not know enough of the intrinsic to say so. It must not pass them.
declare i32 @llvm.nvvm.sad.i(i32, i32, i32) memory(none) nounwind willreturn speculatable
declare <4 x i32> @llvm.ppc.altivec.lvx(ptr) memory(argmem: read) nounwind willreturn
declare void @llvm.ppc.altivec.stvx(<4 x i32>, ptr) memory(argmem: write) nounwind willreturn
declare i32 @llvm.amdgcn.readfirstlane.i32(i32) memory(none) nounwind willreturn convergent
declare float @llvm.fptrunc.other.f32.f64(double, metadata) memory(none) nounwind willreturn speculatable
declare <2 x i32> @llvm.amdgcn.raw.buffer.load.v2i32(<4 x i32>, i32, i32, i32) memory(read) nounwind willreturn
declare i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32>, i32, i32, i32) memory(read) nounwind willreturn

define i32 @src_operands(i32 %x, i32 %y) {
  %r = call i32 @llvm.nvvm.sad.i(i32 %x, i32 1, i32 %y)
  ret i32 %r
}
define i32 @tgt_operands(i32 %x, i32 %y) {
  %r = call i32 @llvm.nvvm.sad.i(i32 %y, i32 1, i32 %x)
  ret i32 %r
}

define i32 @src_undef_operand(i32 %x) {
  %r = call i32 @llvm.nvvm.sad.i(i32 %x, i32 undef, i32 poison)
  ret i32 %r
}
define i32 @tgt_undef_operand(i32 %x) {
  ret i32 7
}

define float @src_metadata(double %x) {
  %r = call float @llvm.fptrunc.other.f32.f64(double %x, metadata !"up")
  ret float %r
}
define float @tgt_metadata(double %x) {
  %r = call float @llvm.fptrunc.other.f32.f64(double %x, metadata !"down")
  ret float %r
}

define <4 x i32> @src_last_bytes_read() {
  %slot = alloca <4 x i32>
  store <4 x i32> <i32 1, i32 2, i32 3, i32 4>, ptr %slot
  %r = call <4 x i32> @llvm.ppc.altivec.lvx(ptr %slot)
  ret <4 x i32> %r
}
define <4 x i32> @tgt_last_bytes_read() {
  %slot = alloca <4 x i32>
  store <3 x i32> <i32 1, i32 2, i32 3>, ptr %slot
  %r = call <4 x i32> @llvm.ppc.altivec.lvx(ptr %slot)
  ret <4 x i32> %r
}

define void @src_write_lost(<4 x i32> %x, ptr %p) {
  call void @llvm.ppc.altivec.stvx(<4 x i32> %x, ptr %p)
  ret void
}
define void @tgt_write_lost(<4 x i32> %x, ptr %p) {
  ret void
}

define i32 @src_convergent(i1 noundef %c, i32 %x) {
  %first = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %x)
  %r = select i1 %c, i32 %first, i32 0
  ret i32 %r
}
define i32 @tgt_convergent(i1 noundef %c, i32 %x) {
  br i1 %c, label %some, label %others
some:
  %first = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %x)
  ret i32 %first
others:
  ret i32 0
}

define i32 @src_wrong_lane(<4 x i32> %buffer, i32 %at) {
  %both = call <2 x i32> @llvm.amdgcn.raw.buffer.load.v2i32(<4 x i32> %buffer, i32 %at, i32 0, i32 0)
  %r = extractelement <2 x i32> %both, i64 1
  ret i32 %r
}
define i32 @tgt_wrong_lane(<4 x i32> %buffer, i32 %at) {
  %r = call i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32> %buffer, i32 %at, i32 0, i32 0)
  ret i32 %r
}

define i32 @src_past_a_store(<4 x i32> %buffer, ptr %p) {
  %r = call i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32> %buffer, i32 0, i32 0, i32 0)
  store i32 1, ptr %p
  ret i32 %r
}
define i32 @tgt_past_a_store(<4 x i32> %buffer, ptr %p) {
  store i32 1, ptr %p
  %r = call i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32> %buffer, i32 0, i32 0, i32 0)
  ret i32 %r
}

define void @src_new_call(<4 x i32> %buffer) {
  ret void
}
define void @tgt_new_call(<4 x i32> %buffer) {
  %r = call i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32> %buffer, i32 0, i32 0, i32 0)
  ret void
}

declare <vscale x 4 x i32> @llvm.aarch64.sve.clz.nxv4i32(<vscale x 4 x i32>, <vscale x 4 x i1>, <vscale x 4 x i32>) memory(none) nounwind willreturn
define <vscale x 4 x i32> @src_some_lanes(<vscale x 4 x i32> %kept, <vscale x 4 x i1> %on, <vscale x 4 x i32> %x) {
  %r = call <vscale x 4 x i32> @llvm.aarch64.sve.clz.nxv4i32(<vscale x 4 x i32> %kept, <vscale x 4 x i1> %on, <vscale x 4 x i32> %x)
  ret <vscale x 4 x i32> %r
}
define <vscale x 4 x i32> @tgt_some_lanes(<vscale x 4 x i32> %kept, <vscale x 4 x i1> %on, <vscale x 4 x i32> %x) {
  %r = call <vscale x 4 x i32> @llvm.aarch64.sve.clz.nxv4i32(<vscale x 4 x i32> undef, <vscale x 4 x i1> %on, <vscale x 4 x i32> %x)
  ret <vscale x 4 x i32> %r
}
