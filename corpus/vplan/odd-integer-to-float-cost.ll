; RUN: opt -passes=loop-vectorize -vplan-verify-each -S %s
; difftest: {"format": 1, "target": "vplan", "verdict": "crash", "blame": "llvm", "signature": "unreachable in TargetLoweringBase::isExtFree: Instruction is not an extension", "llvm": "22.1.0", "status": "open", "note": "RISC-V costs a conversion from an odd-width integer to floating point as an extension, and asks isExtFree about the uitofp or sitofp."}

target triple = "riscv64-unknown-linux-gnu"

define void @f(i8 %a, ptr %b) #0 {
entry:
  br label %bb1

bb1:
  %v1 = phi i8 [ 0, %entry ], [ %v2, %bb1 ]
  %v2 = add i8 %v1, 1
  %v3 = uitofp i9 0 to float
  %v4 = fptoui float %v3 to i8
  %v5 = icmp eq i8 %v1, %a
  store i8 %v4, ptr %b
  br i1 %v5, label %bb2, label %bb1

bb2:
  ret void
}

attributes #0 = { "target-features"="+v" }
