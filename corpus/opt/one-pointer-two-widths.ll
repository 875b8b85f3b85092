; RUN: opt -passes=loop-vectorize -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define void @f(ptr %a, ptr %b) #{{[0-9]+}} {
; WRONG-NEXT: entry:
; WRONG-NEXT: %a2 = ptrtoint ptr %a to i64
; WRONG-NEXT: %b1 = ptrtoint ptr %b to i64
; WRONG-NEXT: %0 = sub i64 %b1, %a2
; WRONG-NEXT: %min.iters.check = icmp ult i64 %0, 16
; WRONG-NEXT: br i1 %min.iters.check, label %scalar.ph, label %vector.ph
; WRONG-EMPTY:
; WRONG-NEXT: vector.ph:{{.*}}
; WRONG-NEXT: %n.mod.vf = urem i64 %0, 16
; WRONG-NEXT: %n.vec = sub i64 %0, %n.mod.vf
; WRONG-NEXT: %1 = getelementptr i8, ptr %a, i64 %n.vec
; WRONG-NEXT: br label %vector.body
; WRONG-EMPTY:
; WRONG-NEXT: vector.body:{{.*}}
; WRONG-NEXT: %index = phi i64 [ 0, %vector.ph ], [ %index.next, %pred.store.continue48 ]
; WRONG-NEXT: %2 = add i64 %index, 0
; WRONG-NEXT: %3 = add i64 %index, 1
; WRONG-NEXT: %4 = add i64 %index, 2
; WRONG-NEXT: %5 = add i64 %index, 3
; WRONG-NEXT: %6 = add i64 %index, 4
; WRONG-NEXT: %7 = add i64 %index, 5
; WRONG-NEXT: %8 = add i64 %index, 6
; WRONG-NEXT: %9 = add i64 %index, 7
; WRONG-NEXT: %10 = add i64 %index, 8
; WRONG-NEXT: %11 = add i64 %index, 9
; WRONG-NEXT: %12 = add i64 %index, 10
; WRONG-NEXT: %13 = add i64 %index, 11
; WRONG-NEXT: %14 = add i64 %index, 12
; WRONG-NEXT: %15 = add i64 %index, 13
; WRONG-NEXT: %16 = add i64 %index, 14
; WRONG-NEXT: %17 = add i64 %index, 15
; WRONG-NEXT: %next.gep = getelementptr i8, ptr %a, i64 %2
; WRONG-NEXT: %next.gep3 = getelementptr i8, ptr %a, i64 %3
; WRONG-NEXT: %next.gep4 = getelementptr i8, ptr %a, i64 %4
; WRONG-NEXT: %next.gep5 = getelementptr i8, ptr %a, i64 %5
; WRONG-NEXT: %next.gep6 = getelementptr i8, ptr %a, i64 %6
; WRONG-NEXT: %next.gep7 = getelementptr i8, ptr %a, i64 %7
; WRONG-NEXT: %next.gep8 = getelementptr i8, ptr %a, i64 %8
; WRONG-NEXT: %next.gep9 = getelementptr i8, ptr %a, i64 %9
; WRONG-NEXT: %18 = insertelement <8 x ptr> poison, ptr %next.gep, i32 0
; WRONG-NEXT: %19 = insertelement <8 x ptr> %18, ptr %next.gep3, i32 1
; WRONG-NEXT: %20 = insertelement <8 x ptr> %19, ptr %next.gep4, i32 2
; WRONG-NEXT: %21 = insertelement <8 x ptr> %20, ptr %next.gep5, i32 3
; WRONG-NEXT: %22 = insertelement <8 x ptr> %21, ptr %next.gep6, i32 4
; WRONG-NEXT: %23 = insertelement <8 x ptr> %22, ptr %next.gep7, i32 5
; WRONG-NEXT: %24 = insertelement <8 x ptr> %23, ptr %next.gep8, i32 6
; WRONG-NEXT: %25 = insertelement <8 x ptr> %24, ptr %next.gep9, i32 7
; WRONG-NEXT: %next.gep10 = getelementptr i8, ptr %a, i64 %10
; WRONG-NEXT: %next.gep11 = getelementptr i8, ptr %a, i64 %11
; WRONG-NEXT: %next.gep12 = getelementptr i8, ptr %a, i64 %12
; WRONG-NEXT: %next.gep13 = getelementptr i8, ptr %a, i64 %13
; WRONG-NEXT: %next.gep14 = getelementptr i8, ptr %a, i64 %14
; WRONG-NEXT: %next.gep15 = getelementptr i8, ptr %a, i64 %15
; WRONG-NEXT: %next.gep16 = getelementptr i8, ptr %a, i64 %16
; WRONG-NEXT: %next.gep17 = getelementptr i8, ptr %a, i64 %17
; WRONG-NEXT: %26 = insertelement <8 x ptr> poison, ptr %next.gep10, i32 0
; WRONG-NEXT: %27 = insertelement <8 x ptr> %26, ptr %next.gep11, i32 1
; WRONG-NEXT: %28 = insertelement <8 x ptr> %27, ptr %next.gep12, i32 2
; WRONG-NEXT: %29 = insertelement <8 x ptr> %28, ptr %next.gep13, i32 3
; WRONG-NEXT: %30 = insertelement <8 x ptr> %29, ptr %next.gep14, i32 4
; WRONG-NEXT: %31 = insertelement <8 x ptr> %30, ptr %next.gep15, i32 5
; WRONG-NEXT: %32 = insertelement <8 x ptr> %31, ptr %next.gep16, i32 6
; WRONG-NEXT: %33 = insertelement <8 x ptr> %32, ptr %next.gep17, i32 7
; WRONG-NEXT: %34 = getelementptr i8, ptr %next.gep, i64 8
; WRONG-NEXT: %wide.load = load <8 x i8>, ptr %next.gep, align 1
; WRONG-NEXT: %wide.load18 = load <8 x i8>, ptr %34, align 1
; WRONG-NEXT: %35 = icmp eq <8 x i8> %wide.load, splat (i8 1)
; WRONG-NEXT: %36 = icmp eq <8 x i8> %wide.load18, splat (i8 1)
; WRONG-NEXT: %37 = xor <8 x i1> %35, splat (i1 true)
; WRONG-NEXT: %38 = xor <8 x i1> %36, splat (i1 true)
; WRONG-NEXT: call void @llvm.masked.store.v8i8.p0(<8 x i8> zeroinitializer, ptr align 1 %next.gep, <8 x i1> %35)
; WRONG-NEXT: call void @llvm.masked.store.v8i8.p0(<8 x i8> zeroinitializer, ptr align 1 %34, <8 x i1> %36)
; WRONG-NEXT: %39 = extractelement <8 x i1> %37, i32 0
; WRONG-NEXT: br i1 %39, label %pred.store.if, label %pred.store.continue
; WRONG-EMPTY:
; WRONG-NEXT: pred.store.if:{{.*}}
; WRONG-NEXT: store i17 1, ptr %next.gep, align 1
; WRONG-NEXT: br label %pred.store.continue
; WRONG-EMPTY:
; WRONG-NEXT: pred.store.continue:{{.*}}
; WRONG-NEXT: %40 = extractelement <8 x i1> %37, i32 1
; WRONG-NEXT: br i1 %40, label %pred.store.if19, label %pred.store.continue20
; WRONG-EMPTY:
; WRONG-NEXT: pred.store.if19:{{.*}}
; WRONG-NEXT: store i17 1, ptr %next.gep3, align 1
; WRONG-NEXT: br label %pred.store.continue20
; WRONG-EMPTY:
; WRONG-NEXT: pred.store.continue20:{{.*}}
; WRONG-NEXT: %41 = extractelement <8 x i1> %37, i32 2
; WRONG-NEXT: br i1 %41, label %pred.store.if21, label %pred.store.continue22
; WRONG-EMPTY:
; WRONG-NEXT: pred.store.if21:{{.*}}
; WRONG-NEXT: store i17 1, ptr %next.gep4, align 1
; WRONG-NEXT: br label %pred.store.continue22
; WRONG-EMPTY:
; WRONG-NEXT: pred.store.continue22:{{.*}}
; WRONG-NEXT: %42 = extractelement <8 x i1> %37, i32 3
; WRONG-NEXT: br i1 %42, label %pred.store.if23, label %pred.store.continue24
; WRONG-EMPTY:
; WRONG-NEXT: pred.store.if23:{{.*}}
; WRONG-NEXT: store i17 1, ptr %next.gep5, align 1
; WRONG-NEXT: br label %pred.store.continue24
; WRONG-EMPTY:
; WRONG-NEXT: pred.store.continue24:{{.*}}
; WRONG-NEXT: %43 = extractelement <8 x i1> %37, i32 4
; WRONG-NEXT: br i1 %43, label %pred.store.if25, label %pred.store.continue26
; WRONG-EMPTY:
; WRONG-NEXT: pred.store.if25:{{.*}}
; WRONG-NEXT: store i17 1, ptr %next.gep6, align 1
; WRONG-NEXT: br label %pred.store.continue26
; WRONG-EMPTY:
; WRONG-NEXT: pred.store.continue26:{{.*}}
; WRONG-NEXT: %44 = extractelement <8 x i1> %37, i32 5
; WRONG-NEXT: br i1 %44, label %pred.store.if27, label %pred.store.continue28
; WRONG-EMPTY:
; WRONG-NEXT: pred.store.if27:{{.*}}
; WRONG-NEXT: store i17 1, ptr %next.gep7, align 1
; WRONG-NEXT: br label %pred.store.continue28
; WRONG-EMPTY:
; WRONG-NEXT: pred.store.continue28:{{.*}}
; WRONG-NEXT: %45 = extractelement <8 x i1> %37, i32 6
; WRONG-NEXT: br i1 %45, label %pred.store.if29, label %pred.store.continue30
; WRONG-EMPTY:
; WRONG-NEXT: pred.store.if29:{{.*}}
; WRONG-NEXT: store i17 1, ptr %next.gep8, align 1
; WRONG-NEXT: br label %pred.store.continue30
; WRONG-EMPTY:
; WRONG-NEXT: pred.store.continue30:{{.*}}
; WRONG-NEXT: %46 = extractelement <8 x i1> %37, i32 7
; WRONG-NEXT: br i1 %46, label %pred.store.if31, label %pred.store.continue32
; WRONG-EMPTY:
; WRONG-NEXT: pred.store.if31:{{.*}}
; WRONG-NEXT: store i17 1, ptr %next.gep9, align 1
; WRONG-NEXT: br label %pred.store.continue32
; WRONG-EMPTY:
; WRONG-NEXT: pred.store.continue32:{{.*}}
; WRONG-NEXT: %47 = extractelement <8 x i1> %38, i32 0
; WRONG-NEXT: br i1 %47, label %pred.store.if33, label %pred.store.continue34
; WRONG-EMPTY:
; WRONG-NEXT: pred.store.if33:{{.*}}
; WRONG-NEXT: store i17 1, ptr %next.gep10, align 1
; WRONG-NEXT: br label %pred.store.continue34
; WRONG-EMPTY:
; WRONG-NEXT: pred.store.continue34:{{.*}}
; WRONG-NEXT: %48 = extractelement <8 x i1> %38, i32 1
; WRONG-NEXT: br i1 %48, label %pred.store.if35, label %pred.store.continue36
; WRONG-EMPTY:
; WRONG-NEXT: pred.store.if35:{{.*}}
; WRONG-NEXT: store i17 1, ptr %next.gep11, align 1
; WRONG-NEXT: br label %pred.store.continue36
; WRONG-EMPTY:
; WRONG-NEXT: pred.store.continue36:{{.*}}
; WRONG-NEXT: %49 = extractelement <8 x i1> %38, i32 2
; WRONG-NEXT: br i1 %49, label %pred.store.if37, label %pred.store.continue38
; WRONG-EMPTY:
; WRONG-NEXT: pred.store.if37:{{.*}}
; WRONG-NEXT: store i17 1, ptr %next.gep12, align 1
; WRONG-NEXT: br label %pred.store.continue38
; WRONG-EMPTY:
; WRONG-NEXT: pred.store.continue38:{{.*}}
; WRONG-NEXT: %50 = extractelement <8 x i1> %38, i32 3
; WRONG-NEXT: br i1 %50, label %pred.store.if39, label %pred.store.continue40
; WRONG-EMPTY:
; WRONG-NEXT: pred.store.if39:{{.*}}
; WRONG-NEXT: store i17 1, ptr %next.gep13, align 1
; WRONG-NEXT: br label %pred.store.continue40
; WRONG-EMPTY:
; WRONG-NEXT: pred.store.continue40:{{.*}}
; WRONG-NEXT: %51 = extractelement <8 x i1> %38, i32 4
; WRONG-NEXT: br i1 %51, label %pred.store.if41, label %pred.store.continue42
; WRONG-EMPTY:
; WRONG-NEXT: pred.store.if41:{{.*}}
; WRONG-NEXT: store i17 1, ptr %next.gep14, align 1
; WRONG-NEXT: br label %pred.store.continue42
; WRONG-EMPTY:
; WRONG-NEXT: pred.store.continue42:{{.*}}
; WRONG-NEXT: %52 = extractelement <8 x i1> %38, i32 5
; WRONG-NEXT: br i1 %52, label %pred.store.if43, label %pred.store.continue44
; WRONG-EMPTY:
; WRONG-NEXT: pred.store.if43:{{.*}}
; WRONG-NEXT: store i17 1, ptr %next.gep15, align 1
; WRONG-NEXT: br label %pred.store.continue44
; WRONG-EMPTY:
; WRONG-NEXT: pred.store.continue44:{{.*}}
; WRONG-NEXT: %53 = extractelement <8 x i1> %38, i32 6
; WRONG-NEXT: br i1 %53, label %pred.store.if45, label %pred.store.continue46
; WRONG-EMPTY:
; WRONG-NEXT: pred.store.if45:{{.*}}
; WRONG-NEXT: store i17 1, ptr %next.gep16, align 1
; WRONG-NEXT: br label %pred.store.continue46
; WRONG-EMPTY:
; WRONG-NEXT: pred.store.continue46:{{.*}}
; WRONG-NEXT: %54 = extractelement <8 x i1> %38, i32 7
; WRONG-NEXT: br i1 %54, label %pred.store.if47, label %pred.store.continue48
; WRONG-EMPTY:
; WRONG-NEXT: pred.store.if47:{{.*}}
; WRONG-NEXT: store i17 1, ptr %next.gep17, align 1
; WRONG-NEXT: br label %pred.store.continue48
; WRONG-EMPTY:
; WRONG-NEXT: pred.store.continue48:{{.*}}
; WRONG-NEXT: %index.next = add nuw i64 %index, 16
; WRONG-NEXT: %55 = icmp eq i64 %index.next, %n.vec
; WRONG-NEXT: br i1 %55, label %middle.block, label %vector.body, !llvm.loop !{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: middle.block:{{.*}}
; WRONG-NEXT: %cmp.n = icmp eq i64 %0, %n.vec
; WRONG-NEXT: br i1 %cmp.n, label %bb5, label %scalar.ph
; WRONG-EMPTY:
; WRONG-NEXT: scalar.ph:{{.*}}
; WRONG-NEXT: %bc.resume.val = phi ptr [ %1, %middle.block ], [ %a, %entry ]
; WRONG-NEXT: br label %bb1
; WRONG-EMPTY:
; WRONG-NEXT: bb1:{{.*}}
; WRONG-NEXT: %v1 = phi ptr [ %bc.resume.val, %scalar.ph ], [ %v3, %bb4 ]
; WRONG-NEXT: %v2 = load i8, ptr %v1, align 1
; WRONG-NEXT: switch i8 %v2, label %bb3 [
; WRONG-NEXT: i8 1, label %bb2
; WRONG-NEXT: ]
; WRONG-EMPTY:
; WRONG-NEXT: bb2:{{.*}}
; WRONG-NEXT: store i8 0, ptr %v1, align 1
; WRONG-NEXT: br label %bb4
; WRONG-EMPTY:
; WRONG-NEXT: bb3:{{.*}}
; WRONG-NEXT: store i17 1, ptr %v1, align 1
; WRONG-NEXT: br label %bb4
; WRONG-EMPTY:
; WRONG-NEXT: bb4:{{.*}}
; WRONG-NEXT: %v3 = getelementptr i8, ptr %v1, i64 1
; WRONG-NEXT: %v4 = icmp eq ptr %v3, %b
; WRONG-NEXT: br i1 %v4, label %bb5, label %bb1, !llvm.loop !{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: bb5:{{.*}}
; WRONG-NEXT: ret void
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "loop-vectorize", "effort": "quick"}, "verdict": "miscompile", "blame": "llvm", "signature": "loop-vectorize: a wrong value, in a loop with predication, switch", "llvm": "22.1.0", "status": "open", "note": "Accesses through one pointer are not tested against each other, although one is wider than the step and reaches what the next iteration loads.", "triage": {"harm": "value", "confirmed": "native: the C program prints 0 at -O2, and 22 at -O0", "from_c": "Reached", "found": "campaign", "tracker": "none found"}}

target triple = "riscv64-unknown-linux-gnu"

define void @f(ptr %a, ptr %b) #0 {
entry:
  br label %bb1

bb1:
  %v1 = phi ptr [ %a, %entry ], [ %v3, %bb4 ]
  %v2 = load i8, ptr %v1
  switch i8 %v2, label %bb3 [
    i8 1, label %bb2
  ]

bb2:
  store i8 0, ptr %v1
  br label %bb4

bb3:
  store i17 1, ptr %v1, align 1
  br label %bb4

bb4:
  %v3 = getelementptr i8, ptr %v1, i64 1
  %v4 = icmp eq ptr %v3, %b
  br i1 %v4, label %bb5, label %bb1

bb5:
  ret void
}

attributes #0 = { "target-cpu"="xiangshan-kunminghu" }
