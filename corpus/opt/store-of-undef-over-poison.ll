; RUN: opt '-passes=instcombine<no-verify-fixpoint>' -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: declare i8 @llvm.umax.i8(i8, i8) #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: define void @f(ptr %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: br i1 false, label %bb1, label %bb2
; WRONG-EMPTY:
; WRONG-NEXT: bb1:{{.*}}
; WRONG-NEXT: ret void
; WRONG-EMPTY:
; WRONG-NEXT: bb2:{{.*}}
; WRONG-NEXT: ret void
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "instcombine<no-verify-fixpoint>"}, "verdict": "miscompile", "blame": "llvm", "signature": "instcombine: new poison, rewriting min/max", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/issues/86261", "note": "A store of undef is deleted, although the memory may hold poison.", "triage": {"harm": "poison", "confirmed": "LangRef, Undefined Values: undef may become any value, but not poison", "from_c": "Not reached: only a read of the uninitialised value, which is undefined in C, could tell", "found": "campaign"}}

declare i8 @llvm.umax.i8(i8, i8)

define void @f(ptr %a) {
entry:
  %v1 = alloca i8
  %v2 = load i8, ptr %v1
  %v3 = call i8 @llvm.umax.i8(i8 %v2, i8 1)
  %v4 = icmp eq i8 %v3, 0
  br i1 %v4, label %bb1, label %bb2

bb1:
  ret void

bb2:
  store i8 %v2, ptr %a
  ret void
}
