; RUN: opt -passes=sroa -S %s
; difftest: {"format": 1, "target": "sroa", "settings": {"mode": "modify-cfg"}, "verdict": "crash", "blame": "llvm", "signature": "assertion in APInt::APInt from GEPOperator::accumulateConstantOffset: Value is not an N-bit unsigned value", "llvm": "22.1.0", "status": "open", "note": "A struct field's offset is put into an integer of the index width without being truncated."}

target datalayout = "p:16:16"

define void @f() {
  %slot = alloca i8
  %field = getelementptr { [65536 x i8], i8 }, ptr %slot, i64 0, i32 1
  store i8 0, ptr %field
  ret void
}
