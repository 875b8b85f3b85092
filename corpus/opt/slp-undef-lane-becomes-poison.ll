; RUN: opt -passes=slp-vectorizer -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: declare void @f1(<2 x i8>)
; WRONG-EMPTY:
; WRONG-NEXT: define void @f() {
; WRONG-NEXT: entry:
; WRONG-NEXT: br label %bb1
; WRONG-EMPTY:
; WRONG-NEXT: bb1:{{.*}}
; WRONG-NEXT: %0 = phi <2 x i8> [ zeroinitializer, %entry ], [ zeroinitializer, %bb1 ]
; WRONG-NEXT: %1 = shufflevector <2 x i8> %0, <2 x i8> poison, <2 x i32> <i32 1, i32 poison>
; WRONG-NEXT: call void @f1(<2 x i8> %1)
; WRONG-NEXT: br i1 false, label %bb2, label %bb1
; WRONG-EMPTY:
; WRONG-NEXT: bb2:{{.*}}
; WRONG-NEXT: ret void
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "slp-vectorizer"}, "verdict": "miscompile", "blame": "llvm", "signature": "slp-vectorizer: new poison, rewriting arithmetic", "llvm": "22.1.0", "status": "open", "upstream": "https://github.com/llvm/llvm-project/issues/64099", "note": "An insertion into an undef vector becomes a shuffle whose other lanes are poison.", "triage": {"harm": "poison", "confirmed": "LangRef, Undefined Values: undef may become any value, but not poison", "from_c": "Not reached with vectors of which two lanes are set", "found": "campaign"}}

target triple = "x86_64-apple-darwin13.3.0"

declare void @f1(<2 x i8>)

define void @f() {
entry:
  br label %bb1

bb1:
  %v1 = phi i8 [ 0, %entry ], [ %v3, %bb1 ]
  %v2 = phi i8 [ 0, %entry ], [ %v4, %bb1 ]
  %v3 = add i8 0, 0
  %v4 = add i8 0, 0
  %v5 = insertelement <2 x i8> undef, i8 %v1, i32 0
  call void @f1(<2 x i8> %v5)
  br i1 false, label %bb2, label %bb1

bb2:
  ret void
}
