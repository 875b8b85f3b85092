; RUN: opt -attributor-allow-shallow-wrappers -passes=attributor-cgscc -S %s
; difftest: {"format": 1, "target": "opt", "llvm_options": ["-attributor-allow-shallow-wrappers"], "settings": {"passes": "attributor-cgscc", "effort": "quick"}, "verdict": "crash", "blame": "llvm", "signature": "assertion in updateCGAndAnalysisManagerForPass: Visited function should already have an associated node", "llvm": "22.1.0", "status": "open", "note": "The attributor's shallow wrapper of a function is not entered in the call graph."}

define linkonce void @f() {
entry:
  ret void
}

define i8 @f1() {
entry:
  %v1 = trunc i16 0 to i8
  call void @f()
  ret i8 %v1
}
