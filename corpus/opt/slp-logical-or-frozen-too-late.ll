; RUN: opt -passes=slp-vectorizer -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define i1 @f(i1 %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: %v1 = icmp samesign eq i8 0, -1
; WRONG-NEXT: %0 = call i1 @llvm.vector.reduce.or.v4i1(<4 x i1> splat (i1 true))
; WRONG-NEXT: %op.rdx = select i1 %v1, i1 true, i1 %0
; WRONG-NEXT: %1 = freeze i1 %op.rdx
; WRONG-NEXT: %op.rdx1 = select i1 %1, i1 true, i1 %a
; WRONG-NEXT: ret i1 %op.rdx1
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: ; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
; WRONG-NEXT: declare i1 @llvm.vector.reduce.or.v4i1(<4 x i1>) #{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "slp-vectorizer"}, "verdict": "miscompile", "blame": "llvm", "signature": "slp-vectorizer: unjustified samesign, rewriting select", "llvm": "22.1.0", "status": "open", "note": "A reduction of logical ors with a repeated operand is reordered without a freeze, so poison that the first operand masked gets through."}

define i1 @f(i1 %a) {
entry:
  %v1 = icmp samesign eq i8 0, -1
  %v2 = icmp eq i8 0, 0
  %v3 = icmp eq i8 0, 0
  %v4 = icmp sle i8 0, 0
  %v5 = icmp sle i8 0, 0
  %v6 = select i1 %v1, i1 true, i1 %a
  %v7 = select i1 %v2, i1 true, i1 %v3
  %v8 = select i1 %v6, i1 true, i1 %v4
  %v9 = select i1 %v7, i1 true, i1 %v5
  %v10 = select i1 %v9, i1 true, i1 %v4
  %v11 = select i1 %v10, i1 true, i1 %v8
  ret i1 %v11
}
