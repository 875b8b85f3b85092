; RUN: opt -passes=early-cse -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: declare <8 x i8> @llvm.masked.load.v8i8.p0(ptr captures(none), <8 x i1>, <8 x i8>) #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: ; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: write)
; WRONG-NEXT: declare void @llvm.masked.store.v8i8.p0(<8 x i8>, ptr captures(none), <8 x i1>) #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: define <8 x i8> @f(<8 x i8> %a, ptr %b) {
; WRONG-NEXT: entry:
; WRONG-NEXT: br i1 false, label %bb1, label %bb2
; WRONG-EMPTY:
; WRONG-NEXT: bb1:{{.*}}
; WRONG-NEXT: br label %bb2
; WRONG-EMPTY:
; WRONG-NEXT: bb2:{{.*}}
; WRONG-NEXT: %v1 = phi <8 x i1> [ splat (i1 true), %bb1 ], [ zeroinitializer, %entry ]
; WRONG-NEXT: call void @llvm.masked.store.v8i8.p0(<8 x i8> %a, ptr %b, <8 x i1> %v1)
; WRONG-NEXT: ret <8 x i8> %a
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { nocallback nofree nosync nounwind willreturn memory(argmem: read) }
; WRONG-NEXT: attributes #{{[0-9]+}} = { nocallback nofree nosync nounwind willreturn memory(argmem: write) }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "early-cse", "effort": "quick"}, "verdict": "miscompile", "blame": "llvm", "signature": "early-cse: new poison, rewriting masked.load, undef", "llvm": "22.1.0", "status": "open", "note": "A masked store is forwarded to a masked load whose other lanes are undef, although the stored vector may be poison there.", "triage": {"harm": "poison", "confirmed": "LangRef, Undefined Values: undef may be replaced by any value but poison", "from_c": "Not reached: it takes an undef operand, and to compute with an uninitialised value is undefined in C", "found": "campaign", "tracker": "none found"}}

declare <8 x i8> @llvm.masked.load.v8i8.p0(ptr, <8 x i1>, <8 x i8>)

declare void @llvm.masked.store.v8i8.p0(<8 x i8>, ptr, <8 x i1>)

define <8 x i8> @f(<8 x i8> %a, ptr %b) {
entry:
  br i1 false, label %bb1, label %bb2

bb1:
  br label %bb2

bb2:
  %v1 = phi <8 x i1> [ splat (i1 true), %bb1 ], [ zeroinitializer, %entry ]
  call void @llvm.masked.store.v8i8.p0(<8 x i8> %a, ptr %b, <8 x i1> %v1)
  %v2 = call <8 x i8> @llvm.masked.load.v8i8.p0(ptr %b, <8 x i1> %v1, <8 x i8> undef)
  ret <8 x i8> %v2
}
