; RUN: opt -passes=instsimplify -S %s
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "instsimplify", "effort": "quick"}, "verdict": "crash", "blame": "llvm", "signature": "assertion in cast from LLParser::parseValID: cast<Ty>() argument of incompatible type!", "llvm": "22.1.8", "status": "open", "note": "A GEP of a scalable vector of null is folded to a constant expression, whose text the parser cannot read: it takes the index for a fixed vector."}

define <vscale x 4 x ptr> @f() {
entry:
  %v1 = getelementptr i8, <vscale x 4 x ptr> zeroinitializer, i64 1
  ret <vscale x 4 x ptr> %v1
}
