; RUN: opt -passes=vector-combine -S %s
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "vector-combine"}, "verdict": "crash", "blame": "llvm", "signature": "assertion in SmallVectorTemplateCommon::operator[] from VectorCombine::foldExtractExtract: idx < size()", "llvm": "22.1.0", "status": "open", "note": "Two extracts under one operation are turned into a shuffle without a check that their lanes exist."}

define void @f() {
entry:
  %v1 = extractelement <2 x i8> zeroinitializer, i32 -1
  %v2 = extractelement <2 x i8> zeroinitializer, i32 0
  %v3 = add i8 %v1, %v2
  ret void
}
