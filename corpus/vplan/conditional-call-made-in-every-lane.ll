; RUN: opt -passes=loop-vectorize -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define void @f(ptr %a, ptr %b) #{{[0-9]+}} {
; WRONG-NEXT: entry:
; WRONG-NEXT: br label %vector.memcheck
; WRONG-EMPTY:
; WRONG-NEXT: vector.memcheck:{{.*}}
; WRONG-NEXT: %scevgep = getelementptr i8, ptr %b, i64 1
; WRONG-NEXT: %scevgep1 = getelementptr i8, ptr %a, i64 1
; WRONG-NEXT: %bound0 = icmp ult ptr %b, %scevgep1
; WRONG-NEXT: %bound1 = icmp ult ptr %a, %scevgep
; WRONG-NEXT: %found.conflict = and i1 %bound0, %bound1
; WRONG-NEXT: br i1 %found.conflict, label %scalar.ph, label %vector.ph
; WRONG-EMPTY:
; WRONG-NEXT: vector.ph:{{.*}}
; WRONG-NEXT: %0 = call i8 @library103(i8 0, i8 0) #{{[0-9]+}}
; WRONG-NEXT: %broadcast.splatinsert = insertelement <4 x i8> poison, i8 %0, i64 0
; WRONG-NEXT: %broadcast.splat = shufflevector <4 x i8> %broadcast.splatinsert, <4 x i8> poison, <4 x i32> zeroinitializer
; WRONG-NEXT: %broadcast.splatinsert2 = insertelement <4 x ptr> poison, ptr %b, i64 0
; WRONG-NEXT: %broadcast.splat3 = shufflevector <4 x ptr> %broadcast.splatinsert2, <4 x ptr> poison, <4 x i32> zeroinitializer
; WRONG-NEXT: br label %vector.body
; WRONG-EMPTY:
; WRONG-NEXT: vector.body:{{.*}}
; WRONG-NEXT: call void @llvm.masked.scatter.v4i8.v4p0(<4 x i8> %broadcast.splat, <4 x ptr> align 1 %broadcast.splat3, <4 x i1> zeroinitializer), !alias.scope !{{[0-9]+}}, !noalias !{{[0-9]+}}
; WRONG-NEXT: br label %middle.block
; WRONG-EMPTY:
; WRONG-NEXT: middle.block:{{.*}}
; WRONG-NEXT: br label %bb5
; WRONG-EMPTY:
; WRONG-NEXT: scalar.ph:{{.*}}
; WRONG-NEXT: br label %bb1
; WRONG-EMPTY:
; WRONG-NEXT: bb1:{{.*}}
; WRONG-NEXT: %v1 = phi i8 [ 0, %scalar.ph ], [ %v4, %bb4 ]
; WRONG-NEXT: %v2 = load i1, ptr %a, align 1
; WRONG-NEXT: br i1 %v2, label %bb2, label %bb2
; WRONG-EMPTY:
; WRONG-NEXT: bb2:{{.*}}
; WRONG-NEXT: br i1 true, label %bb4, label %bb3
; WRONG-EMPTY:
; WRONG-NEXT: bb3:{{.*}}
; WRONG-NEXT: %v3 = call i8 @library103(i8 0, i8 0) #{{[0-9]+}}
; WRONG-NEXT: store i8 %v3, ptr %b, align 1
; WRONG-NEXT: br label %bb4
; WRONG-EMPTY:
; WRONG-NEXT: bb4:{{.*}}
; WRONG-NEXT: %v4 = add i8 %v1, 1
; WRONG-NEXT: %v5 = icmp sgt i8 %v4, 3
; WRONG-NEXT: br i1 %v5, label %bb5, label %bb1, !llvm.loop !{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: bb5:{{.*}}
; WRONG-NEXT: ret void
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "vplan", "settings": {"effort": "quick"}, "verdict": "miscompile", "blame": "llvm", "signature": "loop-vectorize: a call that is not speculatable is made in lanes that are off", "llvm": "22.1.0", "status": "open", "note": "A call that touches no memory is made in lanes that a condition or the loop's end leaves out, although it is not speculatable.", "triage": {"harm": "poison", "confirmed": "LangRef, Function Attributes: only speculatable promises that a call has no undefined behaviour", "from_c": "Not reached: it takes a vector variant, which clang gives only to library functions that are always defined", "found": "campaign", "tracker": "none found"}}

target triple = "riscv64-unknown-linux-gnu"

declare i8 @library103(i8, i8) #0

declare void @library103.N2()

define void @f(ptr %a, ptr %b) #1 {
entry:
  br label %bb1

bb1:
  %v1 = phi i8 [ 0, %entry ], [ %v4, %bb4 ]
  %v2 = load i1, ptr %a
  br i1 %v2, label %bb2, label %bb2

bb2:
  br i1 true, label %bb4, label %bb3

bb3:
  %v3 = call i8 @library103(i8 0, i8 0) #2
  store i8 %v3, ptr %b
  br label %bb4

bb4:
  %v4 = add i8 %v1, 1
  %v5 = icmp sgt i8 %v4, 3
  br i1 %v5, label %bb5, label %bb1

bb5:
  ret void
}

attributes #0 = { nounwind willreturn memory(none) }
attributes #1 = { "target-features"="+v" }
attributes #2 = { "vector-function-abi-variant"="_ZGV_LLVM_N2vu_library103(library103.N2),_ZGV_LLVM_N4vu_library103(library103.N4)" }
