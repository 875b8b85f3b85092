; RUN: opt '-passes=instcombine<no-verify-fixpoint>' -S %s | opt -S
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "instcombine<no-verify-fixpoint>"}, "verdict": "invalid-output", "blame": "llvm", "signature": "verifier: const x86_amx is not allowed in argument!", "llvm": "22.1.0", "status": "open", "note": "A bitcast of a constant to x86_amx is folded, though no constant may have that type."}

declare void @llvm.x86.tilestored64.internal(i16, i16, ptr, i64, x86_amx)

define void @f(ptr %a) {
entry:
  %v1 = bitcast <256 x i32> zeroinitializer to x86_amx
  call void @llvm.x86.tilestored64.internal(i16 0, i16 0, ptr %a, i64 0, x86_amx %v1)
  ret void
}
