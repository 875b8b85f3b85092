; RUN: opt '-passes=simplifycfg<forward-switch-cond;switch-range-to-icmp;switch-to-lookup;no-keep-loops;hoist-common-insts;sink-common-insts>' -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define i8 @f(i3 %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: %switch.cast = zext i3 %a to i56
; WRONG-NEXT: %switch.shiftamt = mul nuw nsw i56 %switch.cast, 8
; WRONG-NEXT: %switch.downshift = lshr i56 16777473, %switch.shiftamt
; WRONG-NEXT: %switch.masked = trunc i56 %switch.downshift to i8
; WRONG-NEXT: ret i8 %switch.masked
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "simplifycfg<forward-switch-cond;switch-range-to-icmp;switch-to-lookup;no-keep-loops;hoist-common-insts;sink-common-insts>"}, "verdict": "miscompile", "blame": "llvm", "signature": "simplifycfg: new poison, rewriting switch", "llvm": "22.1.0", "status": "open", "note": "A switch's table is grown to the upper bound of a full range, which leaves out the greatest value, and the range check is dropped.", "triage": {"harm": "value", "confirmed": "native: the C program prints 0 at -O2, and 99 at -O0", "from_c": "clang -O2, by a switch on an unsigned _BitInt(3)", "found": "campaign", "tracker": "none found"}}

target datalayout = "n32:64-S128"

define i8 @f(i3 %a) {
entry:
  switch i3 %a, label %bb1 [
    i3 0, label %bb2
    i3 1, label %bb2
    i3 3, label %bb2
  ]

bb1:
  ret i8 0

bb2:
  ret i8 1
}
