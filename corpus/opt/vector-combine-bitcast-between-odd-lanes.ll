; RUN: opt -passes=vector-combine -S %s
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "vector-combine"}, "verdict": "crash", "blame": "llvm", "signature": "assertion in VectorCombine::foldBitcastShuffle: Unexpected shuffle mask", "llvm": "22.1.0", "status": "open", "note": "A bitcast of a shuffle is folded although neither lane width divides the other."}

define void @f() {
entry:
  %v1 = shufflevector <4 x i6> zeroinitializer, <4 x i6> poison, <4 x i32> zeroinitializer
  %v2 = bitcast <4 x i6> %v1 to <3 x i8>
  ret void
}
