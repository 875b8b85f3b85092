; RUN: llc -O0 -mtriple=spirv64-unknown-unknown -filetype=obj %s -o - | spirv-val -
; difftest: {"format": 1, "target": "spirv", "settings": {"effort": "quick", "needs": "spirv-val"}, "verdict": "invalid-output", "blame": "llvm", "signature": "spirv-val: wrong type in OpExtInst: OpenCL.std ldexp", "llvm": "22.1.0", "status": "open", "note": "The scalar exponent of a vector's ldexp is not made a vector."}

declare <3 x half> @_Z5ldexpDv3_Dhi(<3 x half>, i32)

define void @f() {
entry:
  %v1 = call <3 x half> @_Z5ldexpDv3_Dhi(<3 x half> zeroinitializer, i32 0)
  ret void
}
