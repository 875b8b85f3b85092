; RUN: opt -passes=loop-vectorize -vplan-verify-each -S %s
; difftest: {"format": 1, "target": "vplan", "verdict": "crash", "blame": "llvm", "signature": "assertion in cast from RISCVTTIImpl::getVectorInstrCost: cast<Ty>() argument of incompatible type!", "llvm": "22.1.0", "status": "open", "note": "Costing the extraction of an i128 recurrence's last value, RISC-V's getVectorInstrCost takes a scalable vector for a fixed one."}

target triple = "riscv64-unknown-linux-gnu"

define void @f(i8 %a, ptr %b) #0 {
entry:
  br label %bb1

bb1:
  %v1 = phi i128 [ 0, %entry ], [ %v3, %bb1 ]
  %v2 = phi i8 [ 0, %entry ], [ %v4, %bb1 ]
  %v3 = add i128 0, 0
  %v4 = add i8 %v2, 1
  %v5 = icmp eq i8 %v2, %a
  br i1 %v5, label %bb2, label %bb1

bb2:
  store i128 %v1, ptr %b
  store i8 %v4, ptr %b
  ret void
}

attributes #0 = { "target-features"="+v" }
