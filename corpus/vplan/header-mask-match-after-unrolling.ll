; RUN: opt -passes=loop-vectorize -vplan-verify-each -S %s
; difftest: {"format": 1, "target": "vplan", "verdict": "crash", "blame": "llvm", "signature": "assertion in VPlanPatternMatch::Recipe_match::match: non-variadic recipe with matched opcode does not have the expected number of operands", "llvm": "22.1.0", "status": "open", "note": "After interleaving with a folded tail, the plan verifier's isHeaderMask matches a recipe whose operand count it does not expect."}

target triple = "thumbv8.1m.main-none-none-eabi"

define void @f(ptr %a) #0 {
entry:
  br label %bb1

bb1:
  %v1 = phi i32 [ 0, %entry ], [ %v3, %bb1 ]
  %v2 = phi i8 [ 0, %entry ], [ %v4, %bb1 ]
  %v3 = add i32 %v1, 1
  %v4 = add i8 0, 0
  %v5 = icmp eq i32 %v1, 1
  br i1 %v5, label %bb2, label %bb1, !llvm.loop !0

bb2:
  store i8 %v2, ptr %a
  ret void
}

attributes #0 = { "target-features"="+mve.fp" }

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.interleave.count", i32 4}
