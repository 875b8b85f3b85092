; RUN: llc -O0 -mtriple=spirv64-unknown-unknown %s -o -
; difftest: {"format": 1, "target": "spirv", "verdict": "crash", "blame": "llvm", "signature": "fatal error: Type mismatch spirv.Image/spirv.Image", "llvm": "22.1.0", "status": "open", "note": "One pointer passed to builtins for read-only and for read-write images gets two types."}

declare void @_Z13get_image_dim14ocl_image2d_ro(ptr)

declare void @_Z13get_image_dim14ocl_image2d_rw(ptr)

define void @f(ptr %a) {
entry:
  call void @_Z13get_image_dim14ocl_image2d_ro(ptr %a)
  call void @_Z13get_image_dim14ocl_image2d_rw(ptr %a)
  ret void
}
