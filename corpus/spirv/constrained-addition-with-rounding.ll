; RUN: llc -O0 -mtriple=spirv64-unknown-unknown -filetype=obj %s -o - | spirv-val -
; difftest: {"format": 1, "target": "spirv", "settings": {"effort": "quick", "needs": "spirv-val"}, "verdict": "invalid-output", "blame": "llvm", "signature": "spirv-val: wrong type in OpFAdd", "llvm": "22.1.0", "status": "open", "note": "A constrained addition gets a rounding mode, which SPIR-V allows only on a conversion."}

declare float @llvm.experimental.constrained.fadd.f32(float, float, metadata, metadata)

define void @f() {
entry:
  %v1 = call float @llvm.experimental.constrained.fadd.f32(float 0.000000e+00, float 0.000000e+00, metadata !"round.tonearest", metadata !"fpexcept.strict")
  ret void
}
