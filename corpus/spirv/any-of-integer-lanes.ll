; RUN: llc -O0 -mtriple=spirv64-unknown-unknown -filetype=obj %s -o - | spirv-val -
; difftest: {"format": 1, "target": "spirv", "settings": {"effort": "quick", "needs": "spirv-val"}, "verdict": "invalid-output", "blame": "llvm", "signature": "spirv-val: Expected operand to be vector bool: Any", "llvm": "22.1.0", "status": "open", "note": "OpenCL's any is given its integer lanes as they are, where OpAny needs Booleans."}

declare i32 @_Z3anyDv2_c(<2 x i8>)

define void @f() {
entry:
  %v1 = call i32 @_Z3anyDv2_c(<2 x i8> zeroinitializer)
  ret void
}
