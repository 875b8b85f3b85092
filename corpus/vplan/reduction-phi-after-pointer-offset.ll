; RUN: opt -passes=loop-vectorize -S %s | opt -S
; difftest: {"format": 1, "target": "vplan", "settings": {"effort": "quick"}, "verdict": "invalid-output", "blame": "llvm", "signature": "verifier: PHINode should have one entry for each predecessor of its parent basic block!", "llvm": "22.1.8", "status": "open", "note": "A widened phi is left after the offset of a scalarised pointer induction, and a release build emits invalid IR: that of a reduction.", "sightings": ["7cf0e57a52fb"]}

target triple = "aarch64-unknown-linux-gnu"

define void @f(ptr %a) #0 {
entry:
  br label %bb1

bb1:
  %v1 = phi i8 [ 0, %entry ], [ %v10, %bb1 ]
  %v2 = phi ptr [ null, %entry ], [ %v9, %bb1 ]
  %v3 = phi float [ 0.000000e+00, %entry ], [ %v7, %bb1 ]
  %v4 = phi ptr [ null, %entry ], [ %v8, %bb1 ]
  %v5 = fcmp nnan nsz ole float 0.000000e+00, %v3
  %v6 = load i8, ptr %v2, align 1
  %v7 = select fast i1 %v5, float %v3, float 0.000000e+00
  %v8 = getelementptr i8, ptr %v4, i64 2
  %v9 = getelementptr i8, ptr %v2, i32 1
  %v10 = add i8 %v1, 1
  %v11 = icmp eq i8 %v10, 0
  %v12 = load i8, ptr %v4, align 1
  store i8 %v6, ptr %a, align 1
  br i1 %v11, label %bb2, label %bb1

bb2:
  store float %v7, ptr %a, align 1
  store ptr %v9, ptr %a, align 1
  ret void
}

attributes #0 = { "target-cpu"="a64fx" }
