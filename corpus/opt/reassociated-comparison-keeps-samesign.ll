; RUN: opt '-passes=loop-mssa(licm)' -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define void @f() {
; WRONG-NEXT: entry:
; WRONG-NEXT: br label %bb1
; WRONG-EMPTY:
; WRONG-NEXT: bb1:{{.*}}
; WRONG-NEXT: br label %bb2
; WRONG-EMPTY:
; WRONG-NEXT: bb2:{{.*}}
; WRONG-NEXT: %v1 = phi i16 [ 32767, %bb1 ]
; WRONG-NEXT: %v3 = icmp samesign eq i16 %v1, -2
; WRONG-NEXT: br i1 %v3, label %bb1, label %bb3
; WRONG-EMPTY:
; WRONG-NEXT: bb3:{{.*}}
; WRONG-NEXT: ret void
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "loop-mssa(licm)", "effort": "quick"}, "verdict": "miscompile", "blame": "llvm", "signature": "licm: unjustified samesign, rewriting arithmetic", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/pull/200344", "note": "A constant is moved across a comparison, which keeps its samesign.", "triage": {"harm": "poison", "confirmed": "LangRef, 'icmp' Instruction: with samesign, operands of different signs give poison, as 32767 and -2 do here", "from_c": "Not reached with a counter that starts below zero: -O2 first makes its test one of equality", "found": "campaign"}}

define void @f() {
entry:
  br label %bb1

bb1:
  br label %bb2

bb2:
  %v1 = phi i16 [ 32767, %bb1 ]
  %v2 = add nuw i16 %v1, 1
  %v3 = icmp samesign eq i16 %v2, -1
  br i1 %v3, label %bb1, label %bb3

bb3:
  ret void
}
