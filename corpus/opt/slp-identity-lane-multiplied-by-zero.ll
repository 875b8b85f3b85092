; RUN: opt -passes=slp-vectorizer -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define void @f(ptr %a) #{{[0-9]+}} {
; WRONG-NEXT: entry:
; WRONG-NEXT: store <4 x i8> zeroinitializer, ptr %a, align 1
; WRONG-NEXT: ret void
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { "target-features"="+v" }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "slp-vectorizer"}, "verdict": "miscompile", "blame": "llvm", "signature": "slp-vectorizer: a wrong value, rewriting arithmetic", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/issues/180456", "note": "An addition of zero joins a bundle of other operations with zero as its operand: here of multiplications."}

target triple = "riscv64-unknown-linux-gnu"

define void @f(ptr %a) #0 {
entry:
  %v1 = add i8 0, 0
  %v2 = add i8 1, 0
  %v3 = getelementptr i8, ptr %a, i64 1
  %v4 = getelementptr i8, ptr %a, i64 2
  %v5 = getelementptr i8, ptr %a, i64 3
  %v6 = mul i8 0, 0
  store i8 %v1, ptr %a
  store i8 %v1, ptr %v4
  store i8 %v2, ptr %v5
  store i8 %v6, ptr %v3
  ret void
}

attributes #0 = { "target-features"="+v" }
