; RUN: opt -passes=loop-unroll -S %s
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "loop-unroll", "effort": "quick"}, "verdict": "crash", "blame": "llvm", "signature": "fatal error: Cannot implicitly convert a scalable size to a fixed-width size in `TypeSize::operator ScalarTy()`", "llvm": "22.1.0", "status": "open", "note": "X86's cost of a shuffle takes a scalable vector for a fixed one."}

target triple = "i686-unknown-linux-gnu"

declare <vscale x 4 x i8> @llvm.vector.insert.nxv4i8.v8i8(<vscale x 4 x i8>, <8 x i8>, i64)

define void @f() {
entry:
  br label %bb1

bb1:
  %v1 = call <vscale x 4 x i8> @llvm.vector.insert.nxv4i8.v8i8(<vscale x 4 x i8> zeroinitializer, <8 x i8> zeroinitializer, i64 0)
  br i1 false, label %bb1, label %bb2

bb2:
  ret void
}
