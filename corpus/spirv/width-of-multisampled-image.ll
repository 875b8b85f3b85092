; RUN: llc -O0 -mtriple=spirv64-unknown-unknown -filetype=obj %s -o - | spirv-val -
; difftest: {"format": 1, "target": "spirv", "settings": {"effort": "quick", "needs": "spirv-val"}, "verdict": "invalid-output", "blame": "llvm", "signature": "spirv-val: Image 'MS' must be N", "llvm": "22.1.0", "status": "open", "note": "The size of a multisampled image is asked for with a level of detail, which it cannot have."}

declare i32 @_Z15get_image_width19ocl_image2d_msaa_ro(target("spirv.Image", void, 1, 0, 0, 1, 0, 0, 0))

define void @f() {
entry:
  %v1 = call i32 @_Z15get_image_width19ocl_image2d_msaa_ro(target("spirv.Image", void, 1, 0, 0, 1, 0, 0, 0) poison)
  ret void
}
