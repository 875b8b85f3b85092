; RUN: opt -passes=sroa -S %s
; difftest: {"format": 1, "target": "sroa", "settings": {"mode": "modify-cfg"}, "verdict": "miscompile", "blame": "llvm", "signature": "constant folding changes the bits of an x86_fp80", "llvm": "22.1.0", "status": "open", "note": "Bytes that are not a canonical x86_fp80 become a NaN with other bits when SROA folds their conversion to that type."}

define x86_fp80 @f() {
  %slot = alloca i128
  call void @llvm.memset.p0.i64(ptr %slot, i8 1, i64 10, i1 false)
  %r = load x86_fp80, ptr %slot, align 1
  ret x86_fp80 %r
}

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
