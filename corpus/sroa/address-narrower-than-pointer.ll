; RUN: opt -passes=sroa -S %s
; difftest: {"format": 1, "target": "sroa", "settings": {"mode": "modify-cfg"}, "verdict": "mismatch", "blame": "unknown", "signature": "LLVM has ret where the model has icmp", "llvm": "22.1.0", "status": "fixed", "note": "The model took ptrtoint to lose bits unless it kept the whole pointer; LLVM asks only that it keep the address."}

target datalayout = "p:64:64:64:32"

@g = global i8 0

define void @f() {
entry:
  %v1 = alloca i64
  %v2 = inttoptr i32 ptrtoint (ptr @g to i32) to ptr
  store ptr %v2, ptr %v1
  %v3 = load ptr, ptr %v1, !nonnull !0, !noundef !0
  ret void
}

!0 = !{}
