; RUN: llc -O0 -mtriple=spirv-unknown-vulkan1.3-compute -filetype=obj %s -o -
; difftest: {"format": 1, "target": "spirv", "verdict": "crash", "blame": "llvm", "signature": "assertion in ArrayRef::operator[] from addOpAccessChainReqs: Invalid index!", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/issues/201662", "note": "The search for the capabilities that an access chain into a buffer needs reads its first index, although it may have none."}

target triple = "spirv-unknown-vulkan1.3-compute"

define ptr addrspace(11) @f(ptr addrspace(11) %a) {
entry:
  %v1 = getelementptr i8, ptr addrspace(11) %a, i32 0
  ret ptr addrspace(11) %v1
}
