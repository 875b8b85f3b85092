; RUN: opt -passes=slp-vectorizer -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define <4 x double> @f(<4 x double> %a57) {
; WRONG-NEXT: entry:
; WRONG-NEXT: %0 = shufflevector <4 x double> %a57, <4 x double> <double poison, double -0.000000e+00, double 0.000000e+00, double -0.000000e+00>, <4 x i32> <i32 0, i32 5, i32 6, i32 7>
; WRONG-NEXT: %1 = fadd <4 x double> <double -0.000000e+00, double 0.000000e+00, double 0.000000e+00, double 0.000000e+00>, %0
; WRONG-NEXT: ret <4 x double> %1
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "slp-vectorizer"}, "verdict": "miscompile", "blame": "llvm", "signature": "slp-vectorizer: a wrong value, rewriting float arithmetic", "llvm": "22.1.0", "status": "open", "note": "A float that is only copied joins a bundle of additions as an addition of -0.0, which changes the bits of a NaN.", "triage": {"harm": "value", "confirmed": "native: the C program prints 7fe00000 at -O2, and 7fa00000 at -O0", "from_c": "clang -O2, by copying a signalling NaN beside three additions", "found": "campaign", "tracker": "none found"}}

target triple = "aarch64-unknown-linux-gnu"

define <4 x double> @f(<4 x double> %a57) {
entry:
  %v58 = extractelement <4 x double> %a57, i32 0
  %v65 = fadd double 0.000000e+00, 0.000000e+00
  %v86 = insertelement <4 x double> zeroinitializer, double %v58, i32 0
  %v88 = insertelement <4 x double> %v86, double %v65, i32 2
  %v89 = insertelement <4 x double> %v88, double 0.000000e+00, i32 3
  %v93 = insertelement <4 x double> %v89, double 0.000000e+00, i32 1
  ret <4 x double> %v93
}
