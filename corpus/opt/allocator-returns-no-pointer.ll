; RUN: opt -passes=attributor -S %s
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "attributor", "effort": "quick"}, "verdict": "crash", "blame": "llvm", "signature": "assertion in DataLayout::getIndexTypeSizeInBits: This should only be called with a pointer or pointer vector type", "llvm": "22.1.0", "status": "open", "note": "A function with allockind is taken to return a pointer."}

declare void @f1(i8) #0

define void @f() {
entry:
  call void @f1(i8 0)
  ret void
}

attributes #0 = { allockind("alloc,uninitialized") allocsize(0) }
