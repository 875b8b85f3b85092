; RUN: opt -passes=loop-vectorize -mtriple=x86_64-unknown-linux-gnu -vplan-verify-each -S %s
; difftest: {"format": 1, "target": "vplan", "verdict": "crash", "blame": "llvm", "signature": "SIGSEGV in EVT::getEVT", "llvm": "22.1.0", "status": "open", "note": "Costing an access for x86 under a data layout with 20-bit pointers crashes on a type that the target cannot name."}

target datalayout = "p:20:32"

define void @f(ptr %a) {
entry:
  br label %bb1

bb1:
  %v1 = phi i8 [ 0, %entry ], [ %v2, %bb1 ]
  %v2 = add i8 %v1, 1
  %v3 = getelementptr i8, ptr %a, i8 %v1
  %v4 = icmp eq i8 %v1, 1
  store i16 0, ptr %v3
  br i1 %v4, label %bb2, label %bb1

bb2:
  ret void
}
