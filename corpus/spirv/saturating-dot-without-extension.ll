; RUN: llc -O0 -mtriple=spirv64-unknown-unknown -filetype=obj %s -o - | spirv-val -
; difftest: {"format": 1, "target": "spirv", "settings": {"effort": "quick"}, "verdict": "invalid-output", "blame": "llvm", "signature": "malformed OpDot: too many operands", "llvm": "22.1.0", "status": "open", "note": "Without SPV_KHR_integer_dot_product an integer dot product is not refused, but written as the OpDot of floats: dot_acc_sat has an operand too many."}

declare i32 @_Z11dot_acc_satDv2_sS_i(<2 x i16>, <2 x i16>, i32)

define void @f() {
entry:
  %v1 = call i32 @_Z11dot_acc_satDv2_sS_i(<2 x i16> zeroinitializer, <2 x i16> zeroinitializer, i32 0)
  ret void
}
