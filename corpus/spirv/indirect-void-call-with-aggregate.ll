; RUN: llc -O0 -mtriple=spirv64-unknown-unknown %s -o -
; difftest: {"format": 1, "target": "spirv", "verdict": "crash", "blame": "llvm", "signature": "assertion in Value::setNameImpl from SPIRVPrepareFunctions::removeAggregateTypesFromCalls: Cannot assign a name to void values!", "llvm": "22.1.0", "status": "open", "note": "Rewriting an indirect call that takes an aggregate names the call, even when it returns void."}

target triple = "spirv64-unknown-unknown"

%S1 = type { i64 }

define void @f(ptr %a) {
entry:
  call void %a(ptr %a, %S1 zeroinitializer, i32 0)
  ret void
}
