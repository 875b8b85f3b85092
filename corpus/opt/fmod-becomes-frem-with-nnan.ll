; RUN: opt -passes=instcombine -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: declare double @fmod(double, double)
; WRONG-EMPTY:
; WRONG-NEXT: define double @f(double nofpclass(inf) %x) {
; WRONG-NEXT: %r = frem nnan double %x, 3.000000e+00
; WRONG-NEXT: ret double %r
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "instcombine"}, "verdict": "miscompile", "blame": "llvm", "signature": "instcombine: unjustified nnan, rewriting call", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/pull/199284", "note": "A call of fmod that cannot set errno becomes frem with nnan, although an operand may be a NaN.", "triage": {"harm": "value", "confirmed": "native: the C program prints 0 at -O2, and 1 at -O0", "from_c": "clang -O2, by fmod of a number that was tested with isinf", "found": "aided"}}

; RUN: opt -passes='instcombine'  -S %s
declare double @fmod(double, double)
define double @f(double nofpclass(inf) %x) {
  %r = call double @fmod(double %x, double 3.0)
  ret double %r
}
