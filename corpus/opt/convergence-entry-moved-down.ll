; RUN: opt -passes=normalize -S %s | opt -S
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "normalize", "effort": "quick"}, "verdict": "invalid-output", "blame": "llvm", "signature": "verifier: Entry intrinsic cannot be preceded by a convergent operation in the same basic block.", "llvm": "22.1.0", "status": "open", "note": "Instructions are reordered so that another convergent call comes before the entry intrinsic."}

declare token @llvm.experimental.convergence.anchor()

declare token @llvm.experimental.convergence.entry()

define void @f() #0 {
entry:
  %v1 = add i8 0, 0
  %v2 = call token @llvm.experimental.convergence.entry()
  %v3 = call token @llvm.experimental.convergence.anchor()
  ret void
}

attributes #0 = { convergent }
