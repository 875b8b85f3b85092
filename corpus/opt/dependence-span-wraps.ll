; RUN: opt -passes=loop-vectorize -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define void @f(ptr %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: br label %vector.ph
; WRONG-EMPTY:
; WRONG-NEXT: vector.ph:{{.*}}
; WRONG-NEXT: br label %vector.body
; WRONG-EMPTY:
; WRONG-NEXT: vector.body:{{.*}}
; WRONG-NEXT: %index = phi i32 [ 0, %vector.ph ], [ %index.next, %vector.body ]
; WRONG-NEXT: %vec.ind = phi <4 x i8> [ <i8 0, i8 1, i8 2, i8 3>, %vector.ph ], [ %vec.ind.next, %vector.body ]
; WRONG-NEXT: %offset.idx = trunc i32 %index to i8
; WRONG-NEXT: %0 = add i8 %offset.idx, 0
; WRONG-NEXT: %1 = add i8 %offset.idx, 1
; WRONG-NEXT: %2 = add i8 %offset.idx, 2
; WRONG-NEXT: %3 = add i8 %offset.idx, 3
; WRONG-NEXT: %4 = getelementptr i16, ptr %a, i8 %0
; WRONG-NEXT: %5 = getelementptr i16, ptr %a, i8 %1
; WRONG-NEXT: %6 = getelementptr i16, ptr %a, i8 %2
; WRONG-NEXT: %7 = getelementptr i16, ptr %a, i8 %3
; WRONG-NEXT: %8 = load i8, ptr %4, align 1
; WRONG-NEXT: %9 = load i8, ptr %5, align 1
; WRONG-NEXT: %10 = load i8, ptr %6, align 1
; WRONG-NEXT: %11 = load i8, ptr %7, align 1
; WRONG-NEXT: %12 = shl <4 x i8> %vec.ind, splat (i8 2)
; WRONG-NEXT: %13 = add <4 x i8> %12, splat (i8 1)
; WRONG-NEXT: %14 = extractelement <4 x i8> %13, i32 0
; WRONG-NEXT: %15 = extractelement <4 x i8> %13, i32 1
; WRONG-NEXT: %16 = extractelement <4 x i8> %13, i32 2
; WRONG-NEXT: %17 = extractelement <4 x i8> %13, i32 3
; WRONG-NEXT: %18 = getelementptr i32, ptr %a, i8 %14
; WRONG-NEXT: %19 = getelementptr i32, ptr %a, i8 %15
; WRONG-NEXT: %20 = getelementptr i32, ptr %a, i8 %16
; WRONG-NEXT: %21 = getelementptr i32, ptr %a, i8 %17
; WRONG-NEXT: store i8 %8, ptr %18, align 1
; WRONG-NEXT: store i8 %9, ptr %19, align 1
; WRONG-NEXT: store i8 %10, ptr %20, align 1
; WRONG-NEXT: store i8 %11, ptr %21, align 1
; WRONG-NEXT: %index.next = add nuw i32 %index, 4
; WRONG-NEXT: %vec.ind.next = add <4 x i8> %vec.ind, splat (i8 4)
; WRONG-NEXT: %22 = icmp eq i32 %index.next, 16
; WRONG-NEXT: br i1 %22, label %middle.block, label %vector.body, !llvm.loop !{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: middle.block:{{.*}}
; WRONG-NEXT: br label %scalar.ph
; WRONG-EMPTY:
; WRONG-NEXT: scalar.ph:{{.*}}
; WRONG-NEXT: br label %bb1
; WRONG-EMPTY:
; WRONG-NEXT: bb1:{{.*}}
; WRONG-NEXT: %v1 = phi i8 [ 16, %scalar.ph ], [ %v2, %bb1 ]
; WRONG-NEXT: %v2 = add i8 %v1, 1
; WRONG-NEXT: %v3 = getelementptr i16, ptr %a, i8 %v1
; WRONG-NEXT: %v4 = load i8, ptr %v3, align 1
; WRONG-NEXT: %v5 = mul i8 %v1, 4
; WRONG-NEXT: %v6 = add i8 %v5, 1
; WRONG-NEXT: %v7 = getelementptr i32, ptr %a, i8 %v6
; WRONG-NEXT: %v8 = icmp slt i8 %v2, 17
; WRONG-NEXT: store i8 %v4, ptr %v7, align 1
; WRONG-NEXT: br i1 %v8, label %bb1, label %bb2, !llvm.loop !{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: bb2:{{.*}}
; WRONG-NEXT: ret void
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "loop-vectorize"}, "verdict": "miscompile", "blame": "llvm", "signature": "loop-vectorize: a wrong value, in a loop with a load and a store", "llvm": "22.1.0", "status": "open", "note": "The bytes that a loop covers are computed in the type of its trip count, where they wrap, so accesses that depend on each other are taken to be too far apart.", "triage": {"harm": "value", "confirmed": "native: the C program prints 1 at -O2, and 4 at -O0", "from_c": "clang -O2, by a loop that steps two pointers and counts in an unsigned char", "found": "campaign", "tracker": "none found"}}

define void @f(ptr %a) {
entry:
  br label %bb1

bb1:
  %v1 = phi i8 [ 0, %entry ], [ %v2, %bb1 ]
  %v2 = add i8 %v1, 1
  %v3 = getelementptr i16, ptr %a, i8 %v1
  %v4 = load i8, ptr %v3
  %v5 = mul i8 %v1, 4
  %v6 = add i8 %v5, 1
  %v7 = getelementptr i32, ptr %a, i8 %v6
  %v8 = icmp slt i8 %v2, 17
  store i8 %v4, ptr %v7
  br i1 %v8, label %bb1, label %bb2

bb2:
  ret void
}
