; RUN: opt -passes=loop-vectorize -vplan-verify-each -vectorizer-maximize-bandwidth -force-tail-folding-style=data-and-control -S %s
; difftest: {"format": 1, "target": "vplan", "llvm_options": ["-vectorizer-maximize-bandwidth", "-force-tail-folding-style=data-and-control"], "verdict": "crash", "blame": "llvm", "signature": "assertion in EVT::getVectorElementType: Invalid vector type!", "llvm": "22.1.0", "status": "open", "note": "With bandwidth maximised and the tail folded for an i1 loop, RISC-V's shouldExpandCttzElements is given a type that is not a vector."}

target triple = "riscv64-unknown-linux-gnu"

define i1 @f(ptr %a) #0 {
entry:
  br label %bb1

bb1:
  %v1 = phi i8 [ 0, %entry ], [ %v2, %bb1 ]
  %v2 = add i8 %v1, 1
  %v3 = icmp eq i8 %v1, 8
  %v4 = load i1, ptr %a
  br i1 %v3, label %bb2, label %bb1

bb2:
  ret i1 %v4
}

attributes #0 = { "target-features"="+v" }
