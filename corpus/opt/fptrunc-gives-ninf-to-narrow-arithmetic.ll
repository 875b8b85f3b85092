; RUN: opt '-passes=instcombine<no-verify-fixpoint>' -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define half @f(half %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: %v4 = fmul ninf half %a, 0xH5C00
; WRONG-NEXT: ret half %v4
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "instcombine<no-verify-fixpoint>"}, "verdict": "miscompile", "blame": "llvm", "signature": "instcombine: unjustified ninf, rewriting float arithmetic, float conversion", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/pull/202489", "note": "A truncated operation is done in the narrow type and keeps its ninf, though only the narrow result overflows.", "triage": {"harm": "value", "confirmed": "native: the C program prints 0 at -O2, and 1 at -O0", "from_c": "clang -O2, by a precise conversion of a product under float_control(precise, off)", "found": "campaign"}}

define half @f(half %a) {
entry:
  %v1 = fpext half %a to float
  %v2 = uitofp i16 256 to float
  %v3 = fmul ninf float %v1, %v2
  %v4 = fptrunc float %v3 to half
  ret half %v4
}
