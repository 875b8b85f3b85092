; RUN: opt -passes=sroa -S %s
; difftest: {"format": 1, "target": "sroa", "settings": {"mode": "modify-cfg"}, "verdict": "crash", "blame": "llvm", "signature": "assertion in Value::doRAUW from LoadAndStorePromoter::run: this->replaceAllUsesWith(expr(this)) is NOT valid!", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/issues/204799", "note": "In unreachable code a load may feed an earlier store; forwarding stores to loads then replaces the load with itself."}

define void @f() {
entry:
  %slot = alloca i8
  call void @peek(ptr readonly captures(none) %slot)
  ret void
dead:
  store i8 %v, ptr %slot
  %v = load i8, ptr %slot
  ret void
}

declare void @peek(ptr)
