; RUN: opt -passes=loop-vectorize -vplan-verify-each -prefer-inloop-reductions -S %s
; difftest: {"format": 1, "target": "vplan", "llvm_options": ["-prefer-inloop-reductions"], "verdict": "crash", "blame": "llvm", "signature": "assertion in isa_impl_cl::doit from VPRecipeBuilder::tryToCreatePartialReduction: isa<> used on a null pointer", "llvm": "22.1.0", "status": "open", "note": "An in-loop sum that both subtracts a product and adds an extended value becomes a partial reduction whose accumulator has no recipe."}

target triple = "aarch64-unknown-linux-gnu"

define void @f(i8 %a, ptr %b) #0 {
entry:
  br label %bb1

bb1:
  %v1 = phi i16 [ 0, %entry ], [ %v6, %bb1 ]
  %v2 = phi i8 [ 0, %entry ], [ %v7, %bb1 ]
  %v3 = zext i8 0 to i16
  %v4 = mul i16 %v3, 0
  %v5 = sub i16 %v1, %v4
  %v6 = add i16 %v5, %v3
  %v7 = add i8 %v2, 1
  %v8 = icmp eq i8 %v2, %a
  br i1 %v8, label %bb2, label %bb1

bb2:
  store i16 %v6, ptr %b
  ret void
}

attributes #0 = { "target-features"="+sve2p1" }
