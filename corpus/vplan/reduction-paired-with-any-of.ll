; RUN: opt -passes=loop-vectorize -vplan-verify-each -prefer-inloop-reductions -force-ordered-reductions -vectorizer-maximize-bandwidth -S %s
; difftest: {"format": 1, "target": "vplan", "llvm_options": ["-prefer-inloop-reductions", "-force-ordered-reductions", "-vectorizer-maximize-bandwidth"], "verdict": "mismatch", "blame": "unknown", "signature": "reduction: the inferred type is not the emitted one", "llvm": "22.1.0", "status": "fixed", "note": "The final step of one reduction was paired with the code of another, which gave a false mismatch."}

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define void @f(ptr noalias %a2, ptr noalias %a4, ptr noalias %a7, double %a9, ptr noalias %a15, ptr noalias %a19, ptr %a25, ptr %a27, ptr %a29, ptr %a31, ptr %a33) nofree nosync "target-features"="+avx2,+fma" {
entry:
  br label %preheader
preheader:
  br label %loop
loop:
  %i = phi i64 [ 0, %preheader ], [ %i.next, %latch ]
  %p5 = phi ptr [ %a4, %preheader ], [ %p5.next, %latch ]
  %acc13 = phi i16 [ -1, %preheader ], [ %acc13.next, %latch ]
  %acc18 = phi float [ -0.0, %preheader ], [ %acc18.next, %latch ]
  %acc21 = phi i8 [ 2, %preheader ], [ %acc21.next, %latch ]
  %v1 = sub nsw i64 17, %i
  %v3 = getelementptr inbounds i64, ptr %a2, i64 %v1
  store i64 65535, ptr %v3
  %v6 = load double, ptr %p5
  %v8 = getelementptr inbounds double, ptr %a7, i64 %i
  store double %v6, ptr %v8
  %v10 = fcmp ord double %v6, %a9
  %v11 = fcmp one double %v6, %v6
  %v12 = select i1 %v10, i1 %v11, i1 false
  %v14 = sub nsw i64 17, %i
  %v16 = getelementptr inbounds i16, ptr %a15, i64 %v14
  %v17 = load i16, ptr %v16
  %acc13.next = call i16 @llvm.umin.i16(i16 %acc13, i16 %v17)
  %v20 = load float, ptr %a19
  %acc18.next = fadd reassoc float %acc18, %v20
  %v22 = fcmp olt double %v6, %v6
  %acc21.next = select i1 %v22, i8 15, i8 %acc21
  br label %latch
latch:
  %p5.next = getelementptr inbounds double, ptr %p5, i32 2
  %i.next = add nuw nsw i64 %i, 1
  %v23 = icmp eq i64 %i.next, 17
  br i1 %v23, label %exit, label %loop, !llvm.loop !0
exit:
  %out24 = phi i16 [ %acc13.next, %latch ]
  %out26 = phi float [ %acc18.next, %latch ]
  %out28 = phi i8 [ %acc21.next, %latch ]
  %out30 = phi ptr [ %p5, %latch ]
  %out32 = phi i1 [ %v12, %latch ]
  store i16 %out24, ptr %a25
  store float %out26, ptr %a27
  store i8 %out28, ptr %a29
  store ptr %out30, ptr %a31
  store i1 %out32, ptr %a33
  ret void
}

declare i16 @llvm.umin.i16(i16, i16)
!0 = distinct !{!0, !1, !2, !3}
!1 = !{!"llvm.loop.vectorize.enable", i1 true}
!2 = !{!"llvm.loop.vectorize.width", i32 2}
!3 = !{!"llvm.loop.interleave.count", i32 1}
