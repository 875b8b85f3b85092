; RUN: opt -passes=loop-vectorize -mtriple=x86_64-unknown-linux-gnu -vplan-verify-each -prefer-predicate-over-epilogue=predicate-else-scalar-epilogue -S %s
; difftest: {"format": 1, "target": "vplan", "llvm_options": ["-prefer-predicate-over-epilogue=predicate-else-scalar-epilogue"], "verdict": "crash", "blame": "llvm", "signature": "assertion in VPTransformState::get: cannot get lane > 0 for scalar", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/pull/219941", "note": "With the tail folded, a replicated extractvalue asks a uniform struct-returning call for a lane that it does not have; a release build emits invalid IR."}

declare { float, i8 } @llvm.frexp.f32.i32(float)

define void @f(ptr %a, ptr %b) {
entry:
  br label %bb1

bb1:
  %v1 = phi i8 [ 0, %entry ], [ %v2, %bb1 ]
  %v2 = add i8 %v1, 1
  %v3 = load float, ptr %a
  %v4 = call { float, i8 } @llvm.frexp.f32.i32(float %v3)
  %v5 = extractvalue { float, i8 } %v4, 0
  %v6 = getelementptr i8, ptr %b, i8 %v1
  %v7 = icmp eq i8 %v1, 8
  store float %v5, ptr %v6
  br i1 %v7, label %bb2, label %bb1

bb2:
  ret void
}
