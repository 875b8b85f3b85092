; RUN: opt -passes=slp-vectorizer -S %s
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "slp-vectorizer"}, "verdict": "crash", "blame": "llvm", "signature": "SIGABRT in function_ref::callback_fn", "llvm": "22.1.0", "status": "open", "note": "The cost of an extract takes its lane for a known number, though it is undef."}

define i8 @f() {
entry:
  %v1 = extractelement <2 x i8> zeroinitializer, i32 0
  %v2 = extractelement <2 x i8> zeroinitializer, i8 poison
  %v3 = add i8 %v1, %v2
  ret i8 %v3
}
