; Accesses that are particular to Arm and x86.
declare { <2 x i32>, <2 x i32> } @llvm.aarch64.neon.ld2.v2i32.p0(ptr)
declare void @llvm.arm.neon.vst2.p0.v2i32(ptr, <2 x i32>, <2 x i32>, i32)
declare <vscale x 4 x i1> @llvm.aarch64.sve.ptrue.nxv4i1(i32)
declare <vscale x 4 x i32> @llvm.aarch64.sve.ld1.nxv4i32(<vscale x 4 x i1>, ptr)
declare <4 x i32> @llvm.x86.avx2.maskload.d(ptr, <4 x i32>)

define <2 x i32> @src_ld2(ptr %p) {
  %all = load <4 x i32>, ptr %p
  %r = shufflevector <4 x i32> %all, <4 x i32> poison, <2 x i32> <i32 1, i32 3>
  ret <2 x i32> %r
}
define <2 x i32> @tgt_ld2(ptr %p) {
  %both = call { <2 x i32>, <2 x i32> } @llvm.aarch64.neon.ld2.v2i32.p0(ptr %p)
  %r = extractvalue { <2 x i32>, <2 x i32> } %both, 0
  ret <2 x i32> %r
}

define void @src_vst2(ptr %p, <2 x i32> %a, <2 x i32> %b) {
  %all = shufflevector <2 x i32> %a, <2 x i32> %b, <4 x i32> <i32 0, i32 2, i32 1, i32 3>
  store <4 x i32> %all, ptr %p, align 4
  ret void
}
define void @tgt_vst2(ptr %p, <2 x i32> %a, <2 x i32> %b) {
  call void @llvm.arm.neon.vst2.p0.v2i32(ptr %p, <2 x i32> %b, <2 x i32> %a, i32 4)
  ret void
}

define <vscale x 4 x i32> @src_ptrue(ptr %p) {
  %r = load <vscale x 4 x i32>, ptr %p
  ret <vscale x 4 x i32> %r
}
define <vscale x 4 x i32> @tgt_ptrue(ptr %p) {
  %on = call <vscale x 4 x i1> @llvm.aarch64.sve.ptrue.nxv4i1(i32 4)
  %r = call <vscale x 4 x i32> @llvm.aarch64.sve.ld1.nxv4i32(<vscale x 4 x i1> %on, ptr %p)
  ret <vscale x 4 x i32> %r
}

define <4 x i32> @src_maskload(ptr %p) {
  %r = call <4 x i32> @llvm.x86.avx2.maskload.d(ptr %p, <4 x i32> <i32 -8, i32 1, i32 0, i32 0>)
  ret <4 x i32> %r
}
define <4 x i32> @tgt_maskload(ptr %p) {
  %x = load i32, ptr %p, align 1
  %r = insertelement <4 x i32> zeroinitializer, i32 %x, i64 1
  ret <4 x i32> %r
}
