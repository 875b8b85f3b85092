; RUN: opt -passes=pgo-instr-gen -S %s
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "pgo-instr-gen", "effort": "quick"}, "verdict": "crash", "blame": "llvm", "signature": "assertion in StringRef::operator[] from getPGOFuncName: Invalid index!", "llvm": "22.1.0", "status": "open", "note": "The first character of a function's name is read although it has none."}

define void @0() {
entry:
  ret void
}
