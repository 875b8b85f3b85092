; RUN: opt '-passes=instcombine<no-verify-fixpoint>' -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: declare <16 x i16> @llvm.x86.avx512.psllv.w.256(<16 x i16>, <16 x i16>) #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: define <16 x i16> @f() {
; WRONG-NEXT: entry:
; WRONG-NEXT: ret <16 x i16> <i16 poison, i16 0, i16 0, i16 0, i16 0, i16 0, i16 0, i16 0, i16 0, i16 0, i16 0, i16 0, i16 0, i16 0, i16 0, i16 0>
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { nocallback nofree nosync nounwind willreturn memory(none) }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "instcombine<no-verify-fixpoint>", "effort": "quick"}, "verdict": "miscompile", "blame": "llvm", "signature": "instcombine: new poison, rewriting x86.avx512.psllv.w.256", "llvm": "22.1.0", "status": "open", "note": "An x86 shift by a constant vector becomes a plain one, in which an undef count gives poison.", "triage": {"harm": "poison", "confirmed": "LangRef, Undefined Values: the instruction is defined for every count, and undef may not become poison", "from_c": "Not reached: it takes an undef operand, and to compute with an uninitialised value is undefined in C", "found": "campaign", "tracker": "none found"}}

target triple = "x86_64-unknown-unknown"

declare <16 x i16> @llvm.x86.avx512.psllv.w.256(<16 x i16>, <16 x i16>)

define <16 x i16> @f() {
entry:
  %v1 = insertelement <16 x i16> zeroinitializer, i16 undef, i64 0
  %v2 = call <16 x i16> @llvm.x86.avx512.psllv.w.256(<16 x i16> zeroinitializer, <16 x i16> %v1)
  ret <16 x i16> %v2
}
