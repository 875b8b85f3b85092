; RUN: opt -passes=sroa -S %s
; difftest: {"format": 1, "target": "sroa", "verdict": "crash", "blame": "llvm", "signature": "a vector is merged for a load past the end of its slot", "llvm": "22.1.0", "status": "open", "note": "Sub-vector stores are merged for a load that runs past the slot's end; the new store is shorter than the slot's type, and mem2reg asserts."}

define <4 x i8> @f() {
  %slot = alloca [3 x i8]
  %high = getelementptr i8, ptr %slot, i64 2
  store <2 x i8> zeroinitializer, ptr %slot
  store <1 x i8> zeroinitializer, ptr %high
  %r = load <4 x i8>, ptr %slot
  ret <4 x i8> %r
}
