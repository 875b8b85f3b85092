; RUN: llc -O1 -mtriple=spirv-unknown-vulkan1.3-compute -filetype=obj %s -o - | spirv-val -
; difftest: {"format": 1, "target": "spirv", "settings": {"opt-level": "1", "needs": "spirv-val"}, "verdict": "invalid-output", "blame": "llvm", "signature": "spirv-val: OpLoopMerge must immediately precede either an OpBranch or OpBranchConditional instruction", "llvm": "22.1.0", "status": "open", "note": "When optimising, an instruction is hoisted to just before a branch, and so comes between that and its merge instruction: a loop invariant, and OpLoopMerge."}

target triple = "spirv-unknown-vulkan1.3-compute"

define void @f(i1 %a, ptr %b) {
entry:
  br label %bb1

bb1:
  %v1 = load i8, ptr %b
  br label %bb2

bb2:
  %v2 = add i8 %v1, 0
  store i8 %v2, ptr %b
  br i1 %a, label %bb2, label %bb3

bb3:
  br i1 %a, label %bb1, label %bb4

bb4:
  ret void
}
