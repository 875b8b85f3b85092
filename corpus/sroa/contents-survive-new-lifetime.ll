; RUN: opt -passes=sroa -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define i8 @f() {
; WRONG-NEXT: ret i8 poison
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: ; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
; WRONG-NEXT: declare void @llvm.lifetime.start.p0(ptr captures(none)) #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: ; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
; WRONG-NEXT: declare void @llvm.lifetime.end.p0(ptr captures(none)) #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
; difftest: {"format": 1, "target": "sroa", "settings": {"mode": "modify-cfg"}, "verdict": "miscompile", "blame": "llvm", "signature": "old contents survive the start of a new lifetime", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/pull/191909", "note": "Promotion ignores lifetime markers, so a slot that should be undef again still holds its old poison.", "triage": {"harm": "poison", "confirmed": "LangRef: 'llvm.lifetime.start' Intrinsic, after which the object is uninitialised, and so not poison", "from_c": "Only by reading an uninitialised variable.", "found": "campaign"}}

define i8 @f() {
  %slot = alloca i8
  call void @llvm.lifetime.start.p0(ptr %slot)
  store i8 poison, ptr %slot
  call void @llvm.lifetime.end.p0(ptr %slot)
  call void @llvm.lifetime.start.p0(ptr %slot)
  %r = load i8, ptr %slot
  ret i8 %r
}

declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
