; RUN: opt -passes=loop-vectorize -S %s
; difftest: {"format": 1, "target": "vplan", "settings": {"effort": "quick"}, "verdict": "crash", "blame": "llvm", "signature": "assertion in VPRecipeValue::~VPRecipeValue: trying to delete a VPRecipeValue with remaining users", "llvm": "22.1.0", "status": "open", "note": "A pointer induction that feeds a recurrence is deleted while the recurrence still uses it."}

target triple = "aarch64-unknown-linux-gnu"

define void @f() {
entry:
  br label %bb1

bb1:
  %v1 = phi i8 [ 0, %entry ], [ %v4, %bb1 ]
  %v2 = phi ptr [ null, %entry ], [ %v3, %bb1 ]
  %v3 = phi ptr [ null, %entry ], [ %v5, %bb1 ]
  %v4 = add i8 %v1, 1
  %v5 = getelementptr i8, ptr %v3, i64 1
  %v6 = icmp eq i8 %v4, 0
  store i8 0, ptr %v2
  br i1 %v6, label %bb2, label %bb1

bb2:
  ret void
}
