; RUN: llc -O0 -mtriple=spirv64-unknown-unknown -filetype=obj %s -o -
; difftest: {"format": 1, "target": "spirv", "settings": {"effort": "quick"}, "verdict": "crash", "blame": "llvm", "signature": "assertion in getOclOrSpirvBuiltinDemangledName: Failed to parse demangled name length", "llvm": "22.1.0", "status": "open", "note": "A declared function whose mangled name is that of a type, as a SYCL kernel's is, cannot be demangled."}

declare void @_ZTSZZ15matrix_multiply(i32, i32)
