; RUN: opt -passes=lower-matrix-intrinsics -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: declare <1 x float> @llvm.matrix.multiply.v1f32.v6f32.v6f32(<6 x float>, <6 x float>, i32 immarg, i32 immarg, i32 immarg) #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: define void @f(ptr %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: %0 = load <6 x float>, ptr %a, align 32
; WRONG-NEXT: %1 = fmul <6 x float> %0, zeroinitializer
; WRONG-NEXT: %2 = call fast float @llvm.vector.reduce.fadd.v6f32(float 0.000000e+00, <6 x float> %1)
; WRONG-NEXT: %3 = insertelement <1 x float> poison, float %2, i64 0
; WRONG-NEXT: ret void
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: ; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: read)
; WRONG-NEXT: declare <6 x float> @llvm.matrix.column.major.load.v6f32.i64(ptr captures(none), i64, i1 immarg, i32 immarg, i32 immarg) #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: ; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
; WRONG-NEXT: declare float @llvm.vector.reduce.fadd.v6f32(float, <6 x float>) #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
; WRONG-NEXT: attributes #{{[0-9]+}} = { nocallback nofree nosync nounwind willreturn memory(argmem: read) }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "lower-matrix-intrinsics", "effort": "quick"}, "verdict": "miscompile", "blame": "llvm", "signature": "lower-matrix-intrinsics: unjustified alignment, rewriting matrix.column.major.load, matrix.multiply", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/pull/205759", "note": "A matrix load that feeds a dot product becomes a plain load with the alignment of the whole vector.", "triage": {"harm": "value", "confirmed": "native: the C program dies in an aligned load of an address that is not", "from_c": "Reached", "found": "campaign"}}

declare <1 x float> @llvm.matrix.multiply.v1f32.v6f32.v6f32(<6 x float>, <6 x float>, i32, i32, i32)

define void @f(ptr %a) {
entry:
  %v1 = call <6 x float> @llvm.matrix.column.major.load.v6f32.i64(ptr align 4 %a, i64 1, i1 false, i32 1, i32 6)
  %v2 = call fast <1 x float> @llvm.matrix.multiply.v1f32.v6f32.v6f32(<6 x float> %v1, <6 x float> zeroinitializer, i32 1, i32 6, i32 1)
  ret void
}

declare <6 x float> @llvm.matrix.column.major.load.v6f32.i64(ptr, i64, i1, i32, i32)
