; difftest: {"format": 1, "target": "sroa", "status": "fixed", "upstream": "https://github.com/llvm/llvm-project/issues/97702", "note": "A slot's only store, of poison, was forwarded to paths that skip it. LLVM 16 has this fault."}

; The only store, of poison, is forwarded to a path that skips it; @f(false) must be 5, not poison.
define i32 @f(i1 %write) {
top:
  %slot = alloca i32
  br i1 %write, label %set, label %get
set:
  store i32 poison, i32* %slot
  br label %get
get:
  %v = load i32, i32* %slot
  %zero = and i32 %v, 0
  %r = or i32 %zero, 5
  ret i32 %r
}
