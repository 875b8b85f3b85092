; RUN: opt '-passes=function(scalarizer,verify)' -S %s
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "function(scalarizer,verify)", "effort": "quick"}, "verdict": "crash", "blame": "llvm", "signature": "assertion in SmallVectorTemplateCommon::operator[] from Scatterer::operator[]: idx < size()", "llvm": "22.1.0", "status": "open", "note": "The scalarizer takes an extractelement's constant index to be in range."}

define void @f() {
entry:
  %v1 = extractelement <2 x i8> zeroinitializer, i32 -1
  ret void
}
