; RUN: llc -O0 -mtriple=spirv64-unknown-unknown -filetype=obj %s -o -
; difftest: {"format": 1, "target": "spirv", "settings": {"effort": "quick"}, "verdict": "crash", "blame": "llvm", "signature": "assertion in ilist_iterator::operator* from generateEnqueueInst: !NodePtr->isKnownSentinel()", "llvm": "22.1.0", "status": "open", "note": "The lowering of ndrange_2D and ndrange_3D expects their sizes behind a GEP, in the code of -O0: it steps past the end of the block."}

declare void @_Z10ndrange_2DPKm(ptr sret(ptr), ptr)

define void @f(ptr %a) {
entry:
  %v1 = getelementptr i8, ptr %a, i64 0
  call void @_Z10ndrange_2DPKm(ptr %a, ptr %v1)
  ret void
}
