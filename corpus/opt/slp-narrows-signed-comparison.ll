; RUN: opt -passes=slp-vectorizer -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define i1 @f() {
; WRONG-NEXT: entry:
; WRONG-NEXT: %0 = icmp slt <2 x i1> zeroinitializer, <i1 true, i1 false>
; WRONG-NEXT: %1 = zext <2 x i1> %0 to <2 x i16>
; WRONG-NEXT: %2 = or <2 x i16> %1, <i16 1, i16 0>
; WRONG-NEXT: %3 = zext <2 x i1> <i1 true, i1 false> to <2 x i16>
; WRONG-NEXT: %4 = icmp eq <2 x i16> %2, %3
; WRONG-NEXT: %5 = extractelement <2 x i1> %0, i32 0
; WRONG-NEXT: ret i1 %5
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "slp-vectorizer"}, "verdict": "miscompile", "blame": "llvm", "signature": "slp-vectorizer: a wrong value, rewriting arithmetic, extension", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/pull/221336", "note": "A signed comparison of a zero-extended value is narrowed to that value's width, where its top bit is a sign.", "triage": {"harm": "value", "confirmed": "native: the C program prints 0 at -O2, and 3 at -O0", "from_c": "clang -O2, by comparing shorts with unsigned shorts", "found": "aided"}}

; RUN: opt -passes=slp-vectorizer -S %s
target triple = "x86_64-unknown-linux"

define i1 @f() {
entry:
  %zero = zext i8 0 to i16
  %never = icmp slt i16 %zero, %zero
  %never.wide = zext i1 %never to i16
  %first = or i16 %never.wide, %zero
  %first.same = icmp eq i16 %first, %zero
  %one = zext i8 1 to i16
  %less = icmp slt i16 %zero, %one
  %less.wide = zext i1 %less to i16
  %second = or i16 %one, %less.wide
  %second.same = icmp eq i16 %second, %one
  ret i1 %less
}
