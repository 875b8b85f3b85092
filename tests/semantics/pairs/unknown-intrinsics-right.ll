; These are right whatever the intrinsics compute.
declare i32 @llvm.nvvm.sad.i(i32, i32, i32) memory(none) nounwind willreturn speculatable
declare <4 x i32> @llvm.ppc.altivec.lvx(ptr) memory(argmem: read) nounwind willreturn
declare void @llvm.ppc.altivec.stvx(<4 x i32>, ptr) memory(argmem: write) nounwind willreturn
declare <4 x float> @llvm.amdgcn.image.load.1d.v4f32.i32(i32, i32, <8 x i32>, i32, i32) memory(read) nounwind willreturn
declare float @llvm.amdgcn.image.load.1d.f32.i32(i32, i32, <8 x i32>, i32, i32) memory(read) nounwind willreturn

define i32 @src_merged(i32 %x, i32 %y) {
  %sum = add nsw i32 %x, 1
  %a = call i32 @llvm.nvvm.sad.i(i32 %sum, i32 undef, i32 %y)
  %b = call i32 @llvm.nvvm.sad.i(i32 %sum, i32 undef, i32 %y)
  %r = add i32 %a, %b
  ret i32 %r
}
define i32 @tgt_merged(i32 %x, i32 %y) {
  %sum = add i32 %x, 1
  %a = call i32 @llvm.nvvm.sad.i(i32 %sum, i32 0, i32 %y)
  %r = shl i32 %a, 1
  ret i32 %r
}

define void @src_unused(ptr %p, ptr %q) {
  %unused = call <4 x i32> @llvm.ppc.altivec.lvx(ptr %q)
  %x = call <4 x i32> @llvm.ppc.altivec.lvx(ptr %p)
  call void @llvm.ppc.altivec.stvx(<4 x i32> %x, ptr %q)
  ret void
}
define void @tgt_unused(ptr %p, ptr %q) {
  %x = call <4 x i32> @llvm.ppc.altivec.lvx(ptr %p)
  call void @llvm.ppc.altivec.stvx(<4 x i32> %x, ptr %q)
  ret void
}

define float @src_one_channel(i32 %at, <8 x i32> %image) {
  %all = call <4 x float> @llvm.amdgcn.image.load.1d.v4f32.i32(i32 13, i32 %at, <8 x i32> %image, i32 0, i32 0)
  %r = extractelement <4 x float> %all, i64 1
  ret float %r
}
define float @tgt_one_channel(i32 %at, <8 x i32> %image) {
  %r = call float @llvm.amdgcn.image.load.1d.f32.i32(i32 4, i32 %at, <8 x i32> %image, i32 0, i32 0)
  ret float %r
}

declare <vscale x 4 x i32> @llvm.aarch64.sve.clz.nxv4i32(<vscale x 4 x i32>, <vscale x 4 x i1>, <vscale x 4 x i32>) memory(none) nounwind willreturn
define <vscale x 4 x i32> @src_no_lanes(<vscale x 4 x i32> %kept, <vscale x 4 x i32> %x) {
  %all = call <vscale x 4 x i32> @llvm.aarch64.sve.clz.nxv4i32(<vscale x 4 x i32> %kept, <vscale x 4 x i1> splat (i1 true), <vscale x 4 x i32> %x)
  %none = call <vscale x 4 x i32> @llvm.aarch64.sve.clz.nxv4i32(<vscale x 4 x i32> %all, <vscale x 4 x i1> zeroinitializer, <vscale x 4 x i32> %x)
  ret <vscale x 4 x i32> %none
}
define <vscale x 4 x i32> @tgt_no_lanes(<vscale x 4 x i32> %kept, <vscale x 4 x i32> %x) {
  %all = call <vscale x 4 x i32> @llvm.aarch64.sve.clz.nxv4i32(<vscale x 4 x i32> undef, <vscale x 4 x i1> splat (i1 true), <vscale x 4 x i32> %x)
  ret <vscale x 4 x i32> %all
}
