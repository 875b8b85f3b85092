; RUN: opt -max-heap-to-stack-size=-1 -passes=attributor -S %s
; difftest: {"format": 1, "target": "opt", "llvm_options": ["-max-heap-to-stack-size=-1"], "settings": {"passes": "attributor", "effort": "quick"}, "verdict": "crash", "blame": "llvm", "signature": "assertion in AAHeapToStackFunction::manifest: SizeOffsetPair != ObjectSizeOffsetEvaluator::unknown() && cast<ConstantInt>(SizeOffsetPair.Offset)->isZero()", "llvm": "22.1.0", "status": "open", "note": "With no limit on sizes, an allocation whose size nothing gives is moved to the stack."}

declare ptr @f1() #0

define void @f() {
entry:
  %v1 = call ptr @f1()
  ret void
}

attributes #0 = { allockind("alloc,uninitialized") }
