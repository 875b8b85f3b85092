; RUN: llc -O0 -mtriple=spirv64-unknown-unknown -filetype=obj %s -o - -filetype=asm | grep -o '^[^;]*Op[^;]*' | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: %2 = OpTypeFloat 32
; WRONG-NEXT: %3 = OpTypeFunction %2 %2 %2
; WRONG-NEXT: %6 = OpFunction %2 None %3
; WRONG-NEXT: %4 = OpFunctionParameter %2
; WRONG-NEXT: %5 = OpFunctionParameter %2
; WRONG-NEXT: %8 = OpLabel
; WRONG-NEXT: %7 = OpExtInst %2 %1 fmax %4 %5
; WRONG-NEXT: OpReturnValue %7
; WRONG-NEXT: OpFunctionEnd
; difftest: {"format": 1, "target": "spirv", "verdict": "miscompile", "blame": "llvm", "signature": "behaviour changed: value, in llvm.maximum", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/issues/225665", "note": "llvm.minimum and llvm.maximum become fmin and fmax, which pass over a NaN.", "triage": {"harm": "value", "found": "aided"}}

target triple = "spirv64-unknown-unknown"

define spir_func float @f(float %a, float %b) {
  %r = call float @llvm.maximum.f32(float %a, float %b)
  ret float %r
}
