; RUN: llc -O0 -mtriple=spirv64-unknown-unknown %s -o -
; difftest: {"format": 1, "target": "spirv", "verdict": "crash", "blame": "llvm", "signature": "assertion in getNumSizeComponents: imgType->getOpcode() == SPIRV::OpTypeImage", "llvm": "22.1.0", "status": "open", "note": "A call to an image builtin is trusted to have an image for its argument."}

declare void @_Z13get_image_dim14ocl_image2d_ro(i8)

define void @f() {
entry:
  call void @_Z13get_image_dim14ocl_image2d_ro(i8 0)
  ret void
}
