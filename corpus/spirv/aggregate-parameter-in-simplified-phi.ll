; RUN: llc -O2 -mtriple=spirv64-unknown-unknown %s -o -
; difftest: {"format": 1, "target": "spirv", "settings": {"opt-level": "2"}, "verdict": "crash", "blame": "llvm", "signature": "assertion in Value::doRAUW from CodeGenPrepare::optimizeInst: replaceAllUses of value with new value of different type!", "llvm": "22.1.0", "status": "open", "note": "Signatures with aggregates are rewritten to use i32, but a phi of such a parameter keeps its type, and simplifying it changes a type."}

target triple = "spirv64-unknown-unknown"

define [1 x i8] @f([1 x i8] %a) {
entry:
  switch i8 0, label %bb3 [
    i8 0, label %bb1
    i8 1, label %bb2
  ]

bb1:
  ret [1 x i8] zeroinitializer

bb2:
  ret [1 x i8] zeroinitializer

bb3:
  %v1 = phi [1 x i8] [ %a, %entry ]
  ret [1 x i8] %v1
}
