; RUN: opt -passes=sroa -S %s
; difftest: {"format": 1, "target": "sroa", "settings": {"mode": "modify-cfg"}, "verdict": "miscompile", "blame": "llvm", "signature": "poison survives integer widening", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/issues/109240", "note": "Poison is kept byte by byte in memory, but not in the values that replace it: narrow stores become masks and ors on a wide integer, so poison that they overwrite stays."}

target datalayout = "n8:16:32:64"

define float @f() {
  %slot = alloca float
  store float poison, ptr %slot
  %high = getelementptr i8, ptr %slot, i64 2
  store i16 7, ptr %slot
  store i16 0, ptr %high
  %r = load float, ptr %slot
  ret float %r
}
