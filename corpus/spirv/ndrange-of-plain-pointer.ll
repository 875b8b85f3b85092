; RUN: llc -O0 -mtriple=spirv64-unknown-unknown -filetype=obj %s -o -
; difftest: {"format": 1, "target": "spirv", "settings": {"effort": "quick"}, "verdict": "crash", "blame": "llvm", "signature": "assertion in buildNDRange: DefInstr && isSpvIntrinsic(*DefInstr, Intrinsic::spv_gep) && DefInstr->getOperand(3).isReg()", "llvm": "22.1.0", "status": "open", "note": "The lowering of ndrange_2D and ndrange_3D expects their sizes behind a GEP, in the code of -O0: a plain pointer has none."}

declare void @_Z10ndrange_2DPKm(ptr sret(ptr), ptr)

define void @f(ptr %a) {
entry:
  call void @_Z10ndrange_2DPKm(ptr %a, ptr %a)
  ret void
}
