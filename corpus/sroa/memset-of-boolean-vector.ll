; RUN: opt -passes=sroa -S %s
; difftest: {"format": 1, "target": "sroa", "settings": {"mode": "modify-cfg"}, "verdict": "crash", "blame": "llvm", "signature": "assertion in AllocaSliceRewriter::getIntegerSplat: Expected a positive number of bytes.", "llvm": "22.1.0", "status": "open", "note": "Where the layout makes i1 legal, a memset of an i1 vector is rewritten as a splat of lanes that are zero bytes wide."}

target datalayout = "n1"

define <8 x i1> @f() {
  %slot = alloca <8 x i1>
  call void @llvm.memset.p0.i64(ptr %slot, i8 0, i64 1, i1 false)
  %r = load <8 x i1>, ptr %slot
  ret <8 x i1> %r
}

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
