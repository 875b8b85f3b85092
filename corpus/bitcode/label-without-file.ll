; RUN: sh -c 'llvm-as "$@" -o - | llvm-dis' - %s
; difftest: {"format": 1, "target": "bitcode", "verdict": "invalid-output", "blame": "llvm", "signature": "LLVM cannot parse what it prints: missing required field 'file'", "llvm": "22.1.0", "status": "open", "note": "As with line 0, the printer leaves out a DILabel's null file, and the parser requires it."}

!named = !{!0}
!0 = !DILabel(scope: !DISubprogram(isDefinition: false), name: "a", file: null, line: 1)
