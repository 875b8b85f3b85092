; RUN: opt -passes=sroa -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define x86_fp80 @f() {
; WRONG-NEXT: %1 = bitcast x86_fp80 0xK7FFF0101010101010101 to i80
; WRONG-NEXT: ret x86_fp80 0xK7FFF0101010101010101
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: ; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: write)
; WRONG-NEXT: declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { nocallback nofree nounwind willreturn memory(argmem: write) }
; difftest: {"format": 1, "target": "sroa", "settings": {"mode": "modify-cfg"}, "verdict": "miscompile", "blame": "llvm", "signature": "constant folding changes the bits of an x86_fp80", "llvm": "22.1.0", "status": "open", "note": "Bytes that are not a canonical x86_fp80 become a NaN with other bits when SROA folds their conversion to that type.", "triage": {"harm": "value", "confirmed": "native: the top byte is 0x7f, not 0x01", "from_c": "A memset of a union that is read as a long double, whose bytes are then no valid number.", "found": "campaign", "tracker": "none found"}}

define x86_fp80 @f() {
  %slot = alloca i128
  call void @llvm.memset.p0.i64(ptr %slot, i8 1, i64 10, i1 false)
  %r = load x86_fp80, ptr %slot, align 1
  ret x86_fp80 %r
}

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
