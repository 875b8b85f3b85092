; RUN: opt -passes=sroa -S %s
; difftest: {"format": 1, "target": "sroa", "settings": {"mode": "modify-cfg"}, "verdict": "crash", "blame": "llvm", "signature": "fatal error: Cannot implicitly convert a scalable size to a fixed-width size in `TypeSize::operator ScalarTy()`", "llvm": "22.1.0", "status": "open", "note": "A load of an aggregate of scalable vectors from a fixed-size slot is split at fixed offsets."}

define void @f() vscale_range(1,1) {
  %slot = alloca [4 x i8]
  %v = load [2 x <vscale x 2 x i8>], ptr %slot
  ret void
}
