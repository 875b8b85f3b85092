; RUN: opt -passes=loop-vectorize -vplan-verify-each -hexagon-autohvx -S %s
; difftest: {"format": 1, "target": "vplan", "llvm_options": ["-hexagon-autohvx"], "verdict": "crash", "blame": "llvm", "signature": "assertion in VFRange::VFRange: Expected End to be a power of 2", "llvm": "22.1.0", "status": "open", "note": "Hexagon's least width is the register's size over the smallest type's, which for an i5 is no power of two: the range of widths asserts, and a release build does not finish."}

target triple = "hexagon-unknown-linux-musl"

define void @f(ptr %a) #0 {
entry:
  br label %bb1

bb1:
  %v1 = phi i8 [ 0, %entry ], [ %v2, %bb1 ]
  %v2 = add i8 %v1, 1
  %v3 = icmp eq i8 %v2, 0
  store i5 0, ptr %a
  br i1 %v3, label %bb2, label %bb1

bb2:
  ret void
}

attributes #0 = { "target-features"="+hvx-length128b" }
