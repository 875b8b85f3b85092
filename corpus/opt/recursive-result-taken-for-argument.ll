; RUN: opt -passes=attributor-cgscc -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define noundef ptr @f(ptr nofree noundef nonnull readonly dereferenceable(1) %a) #{{[0-9]+}} {
; WRONG-NEXT: entry:
; WRONG-NEXT: %v1 = load i8, ptr %a, align 1
; WRONG-NEXT: %v2 = icmp eq i8 %v1, 0
; WRONG-NEXT: br i1 %v2, label %bb1, label %bb2
; WRONG-EMPTY:
; WRONG-NEXT: bb1:{{.*}}
; WRONG-NEXT: %v3 = getelementptr i8, ptr %a, i64 1
; WRONG-NEXT: %v4 = call ptr @f(ptr nofree noundef readonly %v3) #{{[0-9]+}}
; WRONG-NEXT: br label %bb2
; WRONG-EMPTY:
; WRONG-NEXT: bb2:{{.*}}
; WRONG-NEXT: %v5 = phi ptr [ %v3, %bb1 ], [ %a, %entry ]
; WRONG-NEXT: ret ptr %v5
; WRONG-NEXT: }
; WRONG-EMPTY:
; WRONG-NEXT: attributes #{{[0-9]+}} = { nofree nosync nounwind memory(argmem: read) }
; WRONG-NEXT: attributes #{{[0-9]+}} = { nofree nosync nounwind memory(read) }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "attributor-cgscc", "effort": "quick"}, "verdict": "miscompile", "blame": "llvm", "signature": "attributor: a wrong value, in code with call", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/pull/107323", "note": "The result of a recursive call is taken to be its argument, although the callee may recurse further.", "triage": {"harm": "value", "confirmed": "native: the result is 1 byte into the array after the pass, and 3 before", "from_c": "Not reached: the pass is not part of -O2", "found": "campaign"}}

define ptr @f(ptr %a) {
entry:
  %v1 = load i8, ptr %a
  %v2 = icmp eq i8 %v1, 0
  br i1 %v2, label %bb1, label %bb2

bb1:
  %v3 = getelementptr i8, ptr %a, i64 1
  %v4 = call ptr @f(ptr %v3)
  br label %bb2

bb2:
  %v5 = phi ptr [ %v4, %bb1 ], [ %a, %entry ]
  ret ptr %v5
}
