; RUN: llc -O0 -mtriple=spirv-unknown-vulkan1.3-compute -filetype=obj %s -o - | spirv-val -
; difftest: {"format": 1, "target": "spirv", "verdict": "invalid-output", "blame": "llvm", "signature": "ill-typed OpLoad: not a logical pointer", "llvm": "22.1.0", "status": "open", "note": "Under Vulkan a pointer that is used as two types is cast, and the cast is left where no access chain can replace it."}

target triple = "spirv-unknown-vulkan1.3-compute"

define void @f(ptr %a) {
entry:
  switch i8 0, label %bb1 [
    i8 0, label %bb2
    i8 1, label %bb3
    i8 2, label %bb4
  ]

bb1:
  ret void

bb2:
  %v1 = getelementptr i8, ptr %a, i64 1
  ret void

bb3:
  %v2 = load i8, ptr %a
  ret void

bb4:
  store <2 x i8> zeroinitializer, ptr %a
  ret void
}
