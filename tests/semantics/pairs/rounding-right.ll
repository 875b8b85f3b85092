; Arithmetic in the other rounding modes.
declare float @llvm.experimental.constrained.fadd.f32(float, float, metadata, metadata)
declare half @llvm.fptrunc.round.f16.f32(float, metadata)

define float @src_up() {
  %r = call float @llvm.experimental.constrained.fadd.f32(float 16777216.0, float 0.5, metadata !"round.upward", metadata !"fpexcept.ignore")
  ret float %r
}
define float @tgt_up() {
  ret float 16777218.0
}

define float @src_down() {
  %r = call float @llvm.experimental.constrained.fadd.f32(float -16777216.0, float -0.5, metadata !"round.downward", metadata !"fpexcept.ignore")
  ret float %r
}
define float @tgt_down() {
  ret float -16777218.0
}

define float @src_tie() {
  %r = call float @llvm.experimental.constrained.fadd.f32(float 16777216.0, float 1.0, metadata !"round.tonearestaway", metadata !"fpexcept.ignore")
  ret float %r
}
define float @tgt_tie() {
  ret float 16777218.0
}

define float @src_cancelled() {
  %r = call float @llvm.experimental.constrained.fadd.f32(float 1.0, float -1.0, metadata !"round.downward", metadata !"fpexcept.ignore")
  ret float %r
}
define float @tgt_cancelled() {
  ret float -0.0
}

define half @src_overflow() {
  %r = call half @llvm.fptrunc.round.f16.f32(float 1.0e+06, metadata !"round.towardzero")
  ret half %r
}
define half @tgt_overflow() {
  ret half 65504.0
}
