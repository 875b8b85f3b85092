; RUN: llc -O0 -mtriple=spirv64-unknown-unknown -filetype=obj %s -o - -filetype=asm | grep -o '^[^;]*Op[^;]*' | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: %3 = OpTypeFloat 32
; WRONG-NEXT: %4 = OpTypeVector %3 2
; WRONG-NEXT: %5 = OpTypeFunction %3 %4
; WRONG-NEXT: %7 = OpFunction %3 None %5
; WRONG-NEXT: %6 = OpFunctionParameter %4
; WRONG-NEXT: %2 = OpLabel
; WRONG-NEXT: %8 = OpCompositeExtract %3 %6 0
; WRONG-NEXT: %9 = OpCompositeExtract %3 %6 1
; WRONG-NEXT: %10 = OpExtInst %3 %1 fmin %8 %9
; WRONG-NEXT: OpReturnValue %10
; WRONG-NEXT: OpFunctionEnd
; difftest: {"format": 1, "target": "spirv", "settings": {"effort": "quick"}, "verdict": "miscompile", "blame": "llvm", "signature": "behaviour changed: value, in llvm.vector.reduce.fminimum", "llvm": "22.1.0", "status": "open", "note": "llvm.minimum and llvm.maximum become fmin and fmax, which pass over a NaN.", "triage": {"harm": "value", "found": "campaign"}}

declare float @llvm.vector.reduce.fminimum.v2f32(<2 x float>)

define float @f(<2 x float> %a) {
entry:
  %v1 = call float @llvm.vector.reduce.fminimum.v2f32(<2 x float> %a)
  ret float %v1
}
