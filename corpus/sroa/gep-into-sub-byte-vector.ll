; RUN: opt -passes=sroa -S %s
; difftest: {"format": 1, "target": "sroa", "settings": {"mode": "modify-cfg"}, "verdict": "crash", "blame": "llvm", "signature": "assertion in generic_gep_type_iterator::getSequentialElementStride: Not byte-addressable", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/issues/176628", "note": "The offset of a GEP to a lane that does not fill whole bytes cannot be computed, and the verifier accepts such a GEP."}

define i8 @f() {
  %slot = alloca <8 x i4>
  %lane = getelementptr <8 x i4>, ptr %slot, i32 0, i32 2
  %r = load i8, ptr %lane
  ret i8 %r
}
