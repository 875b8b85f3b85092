; RUN: opt -passes=sroa -S %s
; difftest: {"format": 1, "target": "sroa", "settings": {"mode": "modify-cfg"}, "verdict": "crash", "blame": "llvm", "signature": "assertion in convertValue: Value not convertable to type", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/pull/216772", "note": "Vector promotion accepts a memset over lanes that are non-integral pointers, which the splatted byte cannot be converted to."}

target datalayout = "ni:1"

define <2 x ptr addrspace(1)> @f() {
  %slot = alloca <2 x ptr addrspace(1)>
  call void @llvm.memset.p0.i64(ptr %slot, i8 0, i64 8, i1 false)
  %r = load <2 x ptr addrspace(1)>, ptr %slot
  ret <2 x ptr addrspace(1)> %r
}

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
