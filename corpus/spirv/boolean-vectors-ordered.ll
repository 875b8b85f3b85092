; RUN: llc -O0 -mtriple=spirv64-unknown-unknown -filetype=obj %s -o -
; difftest: {"format": 1, "target": "spirv", "verdict": "crash", "blame": "llvm", "signature": "unreachable in SPIRVInstructionSelector::spvSelect: Unknown predicate type for Bool comparison", "llvm": "22.1.0", "status": "open", "note": "An ordering comparison of i1 is rewritten only where it is of scalars."}

target triple = "spirv64-unknown-unknown"

define spir_func <2 x i1> @f(<2 x i1> %a, <2 x i1> %b) {
  %r = icmp ult <2 x i1> %a, %b
  ret <2 x i1> %r
}
