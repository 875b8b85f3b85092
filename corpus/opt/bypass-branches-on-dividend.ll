; RUN: opt '-passes=require<profile-summary>,function(codegenprepare)' -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define i64 @f(i64 %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: %0 = or i64 poison, %a
; WRONG-NEXT: %1 = and i64 %0, -4294967296
; WRONG-NEXT: %2 = icmp eq i64 %1, 0
; WRONG-NEXT: br i1 %2, label %3, label %7
; WRONG-EMPTY:
; WRONG-NEXT: 3:{{.*}}
; WRONG-NEXT: %4 = trunc i64 %a to i32
; WRONG-NEXT: %5 = udiv i32 poison, %4
; WRONG-NEXT: %6 = zext i32 %5 to i64
; WRONG-NEXT: br label %9
; WRONG-EMPTY:
; WRONG-NEXT: 7:{{.*}}
; WRONG-NEXT: %8 = sdiv i64 poison, %a
; WRONG-NEXT: br label %9
; WRONG-EMPTY:
; WRONG-NEXT: 9:{{.*}}
; WRONG-NEXT: %10 = phi i64 [ %6, %3 ], [ %8, %7 ]
; WRONG-NEXT: ret i64 %10
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "require<profile-summary>,function(codegenprepare)", "effort": "quick"}, "verdict": "miscompile", "blame": "llvm", "signature": "codegenprepare: new poison, in code with division", "llvm": "22.1.0", "status": "open", "note": "A wide division gets a branch to a narrow one, on a dividend that may be poison.", "triage": {"harm": "poison", "confirmed": "LangRef, Poison Values: a branch on poison is undefined behaviour, where a poison dividend only gives poison", "from_c": "Not reached: to divide a value that is poison is already undefined in C", "found": "campaign", "tracker": "none found"}}

target triple = "nvptx64-nvidia-cuda"

define i64 @f(i64 %a) {
entry:
  %v1 = sdiv i64 poison, %a
  ret i64 %v1
}
