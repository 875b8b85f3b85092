; RUN: opt '-passes=simplifycfg<hoist-common-insts;sink-common-insts>' -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define i8 @f(i8 %a, i8 %b) {
; WRONG-NEXT: entry:
; WRONG-NEXT: %cond = icmp eq i8 %a, 0
; WRONG-NEXT: %spec.select = select i1 %cond, i8 0, i8 %b
; WRONG-NEXT: ret i8 %spec.select
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "simplifycfg<hoist-common-insts;sink-common-insts>"}, "verdict": "miscompile", "blame": "llvm", "signature": "simplifycfg: new poison, rewriting switch, undef", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/pull/189966", "note": "An empty block whose value for a phi is undef is merged into an edge whose value may be poison.", "triage": {"harm": "value", "confirmed": "native: the C program prints 0 at -O2, and 2 at -O0", "from_c": "clang -O2, by returning a struct with one member unset, where another case would set it to a shift that is too wide", "found": "campaign"}}

define i8 @f(i8 %a, i8 %b) {
entry:
  switch i8 %a, label %bb1 [
    i8 0, label %bb2
    i8 1, label %bb3
  ]

bb1:
  br label %bb3

bb2:
  ret i8 0

bb3:
  %v1 = phi i8 [ %b, %entry ], [ undef, %bb1 ]
  ret i8 %v1
}
