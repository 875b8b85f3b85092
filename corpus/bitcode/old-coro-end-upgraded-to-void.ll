; RUN: opt %s -o - | llvm-dis
; difftest: {"format": 1, "target": "bitcode", "verdict": "crash", "blame": "llvm", "signature": "assertion in Value::doRAUW from UpgradeIntrinsicCall: replaceAllUses of value with new value of different type!", "llvm": "22.1.0", "status": "open", "note": "The parser upgrades an old llvm.coro.end to one without a result, and replaces the old call's uses with it."}


declare i1 @llvm.coro.end(ptr, i1)

define void @f(ptr %a) {
entry:
  %v1 = call i1 @llvm.coro.end(ptr %a, i1 false)
  ret void
}
