; RUN: opt -passes=sroa -S %s
; difftest: {"format": 1, "target": "sroa", "verdict": "crash", "blame": "llvm", "signature": "a store of an address through itself is freed twice", "llvm": "22.1.0", "status": "open", "note": "The walk from a phi or select misses a store of that same address through it: the store is then queued twice, and rewritten again after it is freed."}

define void @f(i1 %c, ptr %other) {
  %slot = alloca ptr
  %p = select i1 %c, ptr %slot, ptr %other
  %same = bitcast ptr %p to ptr
  store ptr %same, ptr %p
  ret void
}
