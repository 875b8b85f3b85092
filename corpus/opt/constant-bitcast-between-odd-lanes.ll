; RUN: opt '-passes=instcombine<no-verify-fixpoint>' -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define <3 x i8> @f() {
; WRONG-NEXT: entry:
; WRONG-NEXT: ret <3 x i8> splat (i8 1)
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "instcombine<no-verify-fixpoint>"}, "verdict": "miscompile", "blame": "llvm", "signature": "instcombine: a wrong value, rewriting bitcast", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/pull/179640", "note": "Constant folding of a vector bitcast takes one lane width for a multiple of the other: the lanes that come out are wrong.", "triage": {"harm": "value", "confirmed": "native: lane 1 is 1 after the pass, and 16 before", "from_c": "Not reached: clang takes only powers of two for the width of a _BitInt lane", "found": "campaign"}}

define <3 x i8> @f() {
entry:
  %v1 = bitcast <4 x i6> splat (i6 1) to <3 x i8>
  ret <3 x i8> %v1
}
