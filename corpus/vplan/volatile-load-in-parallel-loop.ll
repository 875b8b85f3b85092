; RUN: opt -passes=loop-vectorize -mtriple=x86_64-unknown-linux-gnu -vplan-verify-each -S %s
; difftest: {"format": 1, "target": "vplan", "verdict": "crash", "blame": "llvm", "signature": "assertion in VPRecipeBase::mayWriteToMemory: underlying instruction may write to memory", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/issues/107854", "note": "A loop that is marked parallel may hold a volatile load, and the widened load is then assumed not to write memory."}

define void @f(ptr %a) {
entry:
  br label %bb1

bb1:
  %v1 = phi i8 [ %v2, %bb1 ], [ 0, %entry ]
  %v2 = add i8 %v1, 1
  %v3 = getelementptr i8, ptr %a, i8 %v1
  %v4 = icmp eq i8 %v1, 1
  %v5 = load volatile i8, ptr %v3, !llvm.access.group !0
  br i1 %v4, label %bb2, label %bb1, !llvm.loop !1

bb2:
  ret void
}

!0 = distinct !{}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.parallel_accesses", !0}
