; RUN: llc -O2 -mtriple=spirv64-unknown-unknown %s -o -
; difftest: {"format": 1, "target": "spirv", "settings": {"opt-level": "2", "needs": "spirv-val"}, "verdict": "invalid-output", "blame": "llvm", "signature": "spirv-val: Memory accesses Aligned operand value N is not a power of two", "llvm": "22.1.0", "status": "open", "note": "A memset whose pointer has no alignment attribute is written with an alignment that is not a power of two."}

target triple = "spirv64-unknown-unknown"

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define void @f() {
entry:
  call void @llvm.memset.p0.i64(ptr null, i8 0, i64 1, i1 false)
  ret void
}
