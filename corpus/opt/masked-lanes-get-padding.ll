; RUN: opt -passes=scalarize-masked-mem-intrin -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: declare <2 x i24> @llvm.masked.load.v2i24.p0(ptr captures(none), <2 x i1>, <2 x i24>) #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: define void @f(ptr %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: %0 = getelementptr inbounds i24, ptr %a, i32 1
; WRONG-NEXT: %1 = load i24, ptr %0, align 1
; WRONG-NEXT: %2 = insertelement <2 x i24> zeroinitializer, i24 %1, i64 1
; WRONG-NEXT: ret void
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { nocallback nofree nosync nounwind willreturn memory(argmem: read) }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "scalarize-masked-mem-intrin", "effort": "quick"}, "verdict": "miscompile", "blame": "llvm", "signature": "scalarize-masked-mem-intrin: the lanes of a vector are addressed with padding", "llvm": "22.1.0", "status": "open", "note": "A masked load is split with a GEP over its element type, whose stride has padding that the vector's lanes do not.", "triage": {"harm": "value", "confirmed": "native: lane 1 starts at byte 4 after the pass, and at byte 3 in a plain load", "from_c": "Not reached: clang has no vector of 24-bit lanes", "found": "campaign", "tracker": "none found"}}

declare <2 x i24> @llvm.masked.load.v2i24.p0(ptr, <2 x i1>, <2 x i24>)

define void @f(ptr %a) {
entry:
  %v1 = call <2 x i24> @llvm.masked.load.v2i24.p0(ptr %a, <2 x i1> <i1 false, i1 true>, <2 x i24> zeroinitializer)
  ret void
}
