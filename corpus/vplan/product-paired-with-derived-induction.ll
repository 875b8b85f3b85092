; RUN: opt -passes=loop-vectorize -vplan-verify-each -hexagon-autohvx -S %s
; difftest: {"format": 1, "target": "vplan", "llvm_options": ["-hexagon-autohvx"], "verdict": "mismatch", "blame": "unknown", "signature": "instruction.step-vector: the inferred type is not the emitted one", "llvm": "22.1.0", "status": "fixed", "note": "The check paired a product that has no debug line with one step of a derived induction's code."}

target triple = "hexagon-unknown-linux-musl"

define void @f(i8 %a, ptr %b, i32 %c) #0 {
entry:
  br label %bb1

bb1:
  %v1 = phi i32 [ 0, %entry ], [ %v9, %bb1 ]
  %v2 = phi i16 [ -32768, %entry ], [ %v5, %bb1 ]
  %v3 = phi i8 [ -1, %entry ], [ %v6, %bb1 ]
  %v4 = phi float [ 0.000000e+00, %entry ], [ %v7, %bb1 ]
  %v5 = add i16 %v2, 255
  %v6 = sub i8 %v3, %a
  %v7 = fsub float %v4, 0.000000e+00
  %v8 = getelementptr i8, ptr %b, i32 %v1
  store i8 %v3, ptr %v8, align 1
  store float %v7, ptr %v8, align 1
  %v9 = add i32 %v1, 1
  %v10 = icmp uge i32 %v9, %c
  br i1 %v10, label %bb2, label %bb1, !llvm.loop !0

bb2:
  ret void
}

attributes #0 = { "target-features"="+v66,+hvxv66,+hvx-length64b" }

!0 = distinct !{!0, !1, !2}
!1 = !{!"llvm.loop.vectorize.enable", i1 true}
!2 = !{!"llvm.loop.vectorize.width", i32 8}

