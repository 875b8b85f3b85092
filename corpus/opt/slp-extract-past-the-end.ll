; RUN: opt -passes=slp-vectorizer -S %s
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "slp-vectorizer"}, "verdict": "crash", "blame": "llvm", "signature": "assertion in APInt::setBit from function_ref::callback_fn: BitPosition out of range", "llvm": "22.1.0", "status": "open", "note": "The cost of an extract marks its lane without a check that the lane exists."}

define i8 @f() {
entry:
  %v1 = extractelement <4 x i8> zeroinitializer, i64 -1
  %v2 = extractelement <4 x i8> zeroinitializer, i64 0
  %v3 = extractelement <4 x i8> zeroinitializer, i64 1
  %v4 = extractelement <4 x i8> zeroinitializer, i64 2
  %v5 = icmp ugt i8 %v1, %v2
  %v6 = select i1 %v5, i8 %v1, i8 %v2
  %v7 = icmp ugt i8 %v3, %v6
  %v8 = select i1 %v7, i8 %v3, i8 %v6
  %v9 = icmp ugt i8 %v4, %v8
  %v10 = select i1 %v9, i8 %v4, i8 %v8
  ret i8 %v10
}
