; RUN: opt -passes=sroa -S %s
; difftest: {"format": 1, "target": "sroa", "verdict": "crash", "blame": "llvm", "signature": "assertion in generic_gep_type_iterator::getSequentialElementStride: Not byte-addressable", "llvm": "22.1.0", "status": "open", "note": "A lane that is not a whole byte."}

define i8 @f() {
  %slot = alloca <4 x i2>
  %lane = getelementptr <4 x i2>, ptr %slot, i8 0, i8 1
  %byte = load i8, ptr %lane
  ret i8 %byte
}
