; RUN: opt -passes=lower-matrix-intrinsics -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: declare <9 x double> @llvm.matrix.column.major.load.v9f64.i64(ptr captures(none), i64, i1 immarg, i32 immarg, i32 immarg) #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: define void @f(ptr %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: %col.load = load <3 x double>, ptr %a, align 16
; WRONG-NEXT: %vec.gep = getelementptr double, ptr %a, i64 3
; WRONG-NEXT: %col.load1 = load <3 x double>, ptr %vec.gep, align 8
; WRONG-NEXT: %vec.gep2 = getelementptr double, ptr %a, i64 6
; WRONG-NEXT: %col.load3 = load <3 x double>, ptr %vec.gep2, align 16
; WRONG-NEXT: store <3 x double> %col.load, ptr %a, align 128
; WRONG-NEXT: %vec.gep4 = getelementptr double, ptr %a, i64 3
; WRONG-NEXT: store <3 x double> %col.load1, ptr %vec.gep4, align 8
; WRONG-NEXT: %vec.gep5 = getelementptr double, ptr %a, i64 6
; WRONG-NEXT: store <3 x double> %col.load3, ptr %vec.gep5, align 16
; WRONG-NEXT: ret void
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { nocallback nofree nosync nounwind willreturn memory(argmem: read) }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "lower-matrix-intrinsics", "effort": "quick"}, "verdict": "miscompile", "blame": "llvm", "signature": "lower-matrix-intrinsics: a wrong value, rewriting matrix.column.major.load", "llvm": "22.1.0", "status": "open", "note": "A matrix is loaded column by column with a GEP over its element type, whose stride has padding that the vector's lanes do not.", "triage": {"harm": "value", "found": "campaign"}}

target datalayout = "f64:128"

declare <9 x double> @llvm.matrix.column.major.load.v9f64.i64(ptr, i64, i1, i32, i32)

define void @f(ptr %a) {
entry:
  %v1 = call <9 x double> @llvm.matrix.column.major.load.v9f64.i64(ptr %a, i64 3, i1 false, i32 3, i32 3)
  store <9 x double> %v1, ptr %a
  ret void
}
