; RUN: opt '-passes=simplifycfg<switch-to-lookup;switch-range-to-icmp;forward-switch-cond>' -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define i1 @f(i8 %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: %v1 = add nuw i8 -1, 1
; WRONG-NEXT: %v2 = icmp eq i8 %v1, 0
; WRONG-NEXT: %switch = icmp ult i8 %a, 2
; WRONG-NEXT: %spec.select = select i1 %switch, i1 %v2, i1 false
; WRONG-NEXT: ret i1 %spec.select
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "simplifycfg<switch-to-lookup;switch-range-to-icmp;forward-switch-cond>"}, "verdict": "miscompile", "blame": "llvm", "signature": "simplifycfg: unjustified nuw, rewriting switch, undef", "llvm": "22.1.0", "status": "open", "note": "An empty block whose value for a phi is undef is merged into an edge whose value may be poison."}

define i1 @f(i8 %a) {
entry:
  %v1 = add nuw i8 -1, 1
  %v2 = icmp eq i8 %v1, 0
  switch i8 %a, label %bb1 [
    i8 0, label %bb3
    i8 1, label %bb2
  ]

bb1:
  ret i1 false

bb2:
  br label %bb3

bb3:
  %v3 = phi i1 [ %v2, %entry ], [ undef, %bb2 ]
  ret i1 %v3
}
