; RUN: opt -passes=slp-vectorizer -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define void @f(ptr %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: store <2 x i32> zeroinitializer, ptr %a, align 4
; WRONG-NEXT: ret void
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "slp-vectorizer"}, "verdict": "miscompile", "blame": "llvm", "signature": "slp-vectorizer: a wrong value, rewriting arithmetic, extension", "llvm": "22.1.0", "status": "open", "note": "An addition of zero joins a bundle of other operations with zero as its operand: here of multiplications."}

target triple = "aarch64-unknown-linux-gnu"

define void @f(ptr %a) {
entry:
  %v1 = add i8 1, 0
  %v2 = getelementptr i8, ptr %a, i64 4
  %v3 = mul i8 0, 0
  %v4 = zext i8 %v1 to i32
  %v5 = zext i8 %v3 to i32
  store i32 %v4, ptr %a
  store i32 %v5, ptr %v2
  ret void
}
