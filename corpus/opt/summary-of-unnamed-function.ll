; RUN: opt '-passes=embed-bitcode<thinlto>' -S %s
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "embed-bitcode<thinlto>", "effort": "quick"}, "verdict": "crash", "blame": "llvm", "signature": "assertion in computeFunctionSummary: F.hasName()", "llvm": "22.1.0", "status": "open", "note": "The summary for embedded ThinLTO bitcode takes every function to have a name."}

define void @0() {
entry:
  ret void
}
