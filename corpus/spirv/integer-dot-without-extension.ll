; RUN: llc -O0 -mtriple=spirv64-unknown-unknown -filetype=obj %s -o - | spirv-val -
; difftest: {"format": 1, "target": "spirv", "settings": {"effort": "quick", "needs": "spirv-val"}, "verdict": "invalid-output", "blame": "llvm", "signature": "spirv-val: wrong type in OpDot", "llvm": "22.1.0", "status": "open", "note": "Without SPV_KHR_integer_dot_product an integer dot product is not refused, but written as the OpDot of floats: the validator refuses its types."}

define spir_kernel void @test(<2 x i16> %ia, <2 x i16> %ua, <2 x i16> %ib, <2 x i16> %ub, <2 x i16> %ires, <2 x i16> %ures) {
entry:
  %call = tail call spir_func i32 @_Z3dotDv2_sS_(<2 x i16> %ia, <2 x i16> %ib)
  %call1 = tail call spir_func i32 @_Z3dotDv2_sDv2_t(<2 x i16> %ia, <2 x i16> %ub)
  %call2 = tail call spir_func i32 @_Z3dotDv2_tDv2_s(<2 x i16> %ua, <2 x i16> %ib)
  ret void
}

declare spir_func i32 @_Z3dotDv2_sS_(<2 x i16>, <2 x i16>)

declare spir_func i32 @_Z3dotDv2_sDv2_t(<2 x i16>, <2 x i16>)

declare spir_func i32 @_Z3dotDv2_tDv2_s(<2 x i16>, <2 x i16>)
