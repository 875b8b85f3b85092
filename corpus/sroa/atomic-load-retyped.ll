; difftest: {"format": 1, "target": "sroa", "status": "fixed", "upstream": "https://github.com/llvm/llvm-project/pull/112432", "note": "A volatile atomic load was retyped to a vector, which the verifier refused. LLVM 19 has this fault."}

; A volatile atomic integer load is retyped to the slot's vector type, which the verifier rejects; it should stay a legal atomic load.
define i64 @f(<4 x i16> %v) {
  %slot = alloca <4 x i16>, align 8
  store <4 x i16> %v, <4 x i16>* %slot
  %view = bitcast <4 x i16>* %slot to i64*
  %r = load atomic volatile i64, i64* %view seq_cst, align 8
  ret i64 %r
}
