; RUN: opt -passes=lower-matrix-intrinsics -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define void @f(ptr %a) {
; WRONG-NEXT: entry:
; WRONG-NEXT: %store.begin = ptrtoint ptr %a to i64
; WRONG-NEXT: %store.end = add nuw nsw i64 %store.begin, 32
; WRONG-NEXT: %load.begin = ptrtoint ptr %a to i64
; WRONG-NEXT: %0 = icmp ult i64 %load.begin, %store.end
; WRONG-NEXT: br i1 %0, label %alias_cont, label %no_alias
; WRONG-EMPTY:
; WRONG-NEXT: alias_cont:{{.*}}
; WRONG-NEXT: %load.end = add nuw nsw i64 %load.begin, 32
; WRONG-NEXT: %1 = icmp ult i64 %store.begin, %load.end
; WRONG-NEXT: br i1 %1, label %copy, label %no_alias
; WRONG-EMPTY:
; WRONG-NEXT: copy:{{.*}}
; WRONG-NEXT: %2 = alloca [16 x i16], align 2
; WRONG-NEXT: call void @llvm.memcpy.p0.p0.i64(ptr align 2 %2, ptr align 32 %a, i64 32, i1 false)
; WRONG-NEXT: br label %no_alias
; WRONG-EMPTY:
; WRONG-NEXT: no_alias:{{.*}}
; WRONG-NEXT: %3 = phi ptr [ %a, %entry ], [ %a, %alias_cont ], [ %2, %copy ]
; WRONG-NEXT: %store.begin4 = ptrtoint ptr %a to i64
; WRONG-NEXT: %store.end5 = add nuw nsw i64 %store.begin4, 32
; WRONG-NEXT: %load.begin6 = ptrtoint ptr %a to i64
; WRONG-NEXT: %4 = icmp ult i64 %load.begin6, %store.end5
; WRONG-NEXT: br i1 %4, label %alias_cont1, label %no_alias3
; WRONG-EMPTY:
; WRONG-NEXT: alias_cont1:{{.*}}
; WRONG-NEXT: %load.end7 = add nuw nsw i64 %load.begin6, 32
; WRONG-NEXT: %5 = icmp ult i64 %store.begin4, %load.end7
; WRONG-NEXT: br i1 %5, label %copy2, label %no_alias3
; WRONG-EMPTY:
; WRONG-NEXT: copy2:{{.*}}
; WRONG-NEXT: %6 = alloca [16 x i16], align 2
; WRONG-NEXT: call void @llvm.memcpy.p0.p0.i64(ptr align 2 %6, ptr align 32 %a, i64 32, i1 false)
; WRONG-NEXT: br label %no_alias3
; WRONG-EMPTY:
; WRONG-NEXT: no_alias3:{{.*}}
; WRONG-NEXT: %7 = phi ptr [ %a, %no_alias ], [ %a, %alias_cont1 ], [ %6, %copy2 ]
; WRONG-NEXT: %8 = getelementptr i16, ptr %3, i64 0
; WRONG-NEXT: %col.load = load <4 x i16>, ptr %8, align 32
; WRONG-NEXT: %vec.gep = getelementptr i16, ptr %8, i64 4
; WRONG-NEXT: %col.load8 = load <4 x i16>, ptr %vec.gep, align 8
; WRONG-NEXT: %vec.gep9 = getelementptr i16, ptr %8, i64 8
; WRONG-NEXT: %col.load10 = load <4 x i16>, ptr %vec.gep9, align 16
; WRONG-NEXT: %vec.gep11 = getelementptr i16, ptr %8, i64 12
; WRONG-NEXT: %col.load12 = load <4 x i16>, ptr %vec.gep11, align 8
; WRONG-NEXT: %9 = getelementptr i16, ptr %7, i64 0
; WRONG-NEXT: %col.load13 = load <4 x i16>, ptr %9, align 32
; WRONG-NEXT: %vec.gep14 = getelementptr i16, ptr %9, i64 4
; WRONG-NEXT: %col.load15 = load <4 x i16>, ptr %vec.gep14, align 8
; WRONG-NEXT: %vec.gep16 = getelementptr i16, ptr %9, i64 8
; WRONG-NEXT: %col.load17 = load <4 x i16>, ptr %vec.gep16, align 16
; WRONG-NEXT: %vec.gep18 = getelementptr i16, ptr %9, i64 12
; WRONG-NEXT: %col.load19 = load <4 x i16>, ptr %vec.gep18, align 8
; WRONG-NEXT: %block = shufflevector <4 x i16> %col.load, <4 x i16> poison, <2 x i32> <i32 0, i32 1>
; WRONG-NEXT: %10 = extractelement <4 x i16> %col.load13, i64 0
; WRONG-NEXT: %splat.splatinsert = insertelement <2 x i16> poison, i16 %10, i64 0
; WRONG-NEXT: %splat.splat = shufflevector <2 x i16> %splat.splatinsert, <2 x i16> poison, <2 x i32> zeroinitializer
; WRONG-NEXT: %11 = mul <2 x i16> %block, %splat.splat
; WRONG-NEXT: %block20 = shufflevector <4 x i16> %col.load8, <4 x i16> poison, <2 x i32> <i32 0, i32 1>
; WRONG-NEXT: %12 = extractelement <4 x i16> %col.load13, i64 1
; WRONG-NEXT: %splat.splatinsert21 = insertelement <2 x i16> poison, i16 %12, i64 0
; WRONG-NEXT: %splat.splat22 = shufflevector <2 x i16> %splat.splatinsert21, <2 x i16> poison, <2 x i32> zeroinitializer
; WRONG-NEXT: %13 = mul <2 x i16> %block20, %splat.splat22
; WRONG-NEXT: %14 = add <2 x i16> %11, %13
; WRONG-NEXT: %block23 = shufflevector <4 x i16> %col.load10, <4 x i16> poison, <2 x i32> <i32 0, i32 1>
; WRONG-NEXT: %15 = extractelement <4 x i16> %col.load13, i64 2
; WRONG-NEXT: %splat.splatinsert24 = insertelement <2 x i16> poison, i16 %15, i64 0
; WRONG-NEXT: %splat.splat25 = shufflevector <2 x i16> %splat.splatinsert24, <2 x i16> poison, <2 x i32> zeroinitializer
; WRONG-NEXT: %16 = mul <2 x i16> %block23, %splat.splat25
; WRONG-NEXT: %17 = add <2 x i16> %14, %16
; WRONG-NEXT: %block26 = shufflevector <4 x i16> %col.load12, <4 x i16> poison, <2 x i32> <i32 0, i32 1>
; WRONG-NEXT: %18 = extractelement <4 x i16> %col.load13, i64 3
; WRONG-NEXT: %splat.splatinsert27 = insertelement <2 x i16> poison, i16 %18, i64 0
; WRONG-NEXT: %splat.splat28 = shufflevector <2 x i16> %splat.splatinsert27, <2 x i16> poison, <2 x i32> zeroinitializer
; WRONG-NEXT: %19 = mul <2 x i16> %block26, %splat.splat28
; WRONG-NEXT: %20 = add <2 x i16> %17, %19
; WRONG-NEXT: %21 = shufflevector <2 x i16> %20, <2 x i16> poison, <4 x i32> <i32 0, i32 1, i32 poison, i32 poison>
; WRONG-NEXT: %22 = shufflevector <4 x i16> zeroinitializer, <4 x i16> %21, <4 x i32> <i32 4, i32 5, i32 2, i32 3>
; WRONG-NEXT: %block29 = shufflevector <4 x i16> %22, <4 x i16> poison, <2 x i32> <i32 2, i32 3>
; WRONG-NEXT: %block30 = shufflevector <4 x i16> %col.load, <4 x i16> poison, <2 x i32> <i32 2, i32 3>
; WRONG-NEXT: %23 = extractelement <4 x i16> %col.load13, i64 0
; WRONG-NEXT: %splat.splatinsert31 = insertelement <2 x i16> poison, i16 %23, i64 0
; WRONG-NEXT: %splat.splat32 = shufflevector <2 x i16> %splat.splatinsert31, <2 x i16> poison, <2 x i32> zeroinitializer
; WRONG-NEXT: %24 = mul <2 x i16> %block30, %splat.splat32
; WRONG-NEXT: %block33 = shufflevector <4 x i16> %col.load8, <4 x i16> poison, <2 x i32> <i32 2, i32 3>
; WRONG-NEXT: %25 = extractelement <4 x i16> %col.load13, i64 1
; WRONG-NEXT: %splat.splatinsert34 = insertelement <2 x i16> poison, i16 %25, i64 0
; WRONG-NEXT: %splat.splat35 = shufflevector <2 x i16> %splat.splatinsert34, <2 x i16> poison, <2 x i32> zeroinitializer
; WRONG-NEXT: %26 = mul <2 x i16> %block33, %splat.splat35
; WRONG-NEXT: %27 = add <2 x i16> %24, %26
; WRONG-NEXT: %block36 = shufflevector <4 x i16> %col.load10, <4 x i16> poison, <2 x i32> <i32 2, i32 3>
; WRONG-NEXT: %28 = extractelement <4 x i16> %col.load13, i64 2
; WRONG-NEXT: %splat.splatinsert37 = insertelement <2 x i16> poison, i16 %28, i64 0
; WRONG-NEXT: %splat.splat38 = shufflevector <2 x i16> %splat.splatinsert37, <2 x i16> poison, <2 x i32> zeroinitializer
; WRONG-NEXT: %29 = mul <2 x i16> %block36, %splat.splat38
; WRONG-NEXT: %30 = add <2 x i16> %27, %29
; WRONG-NEXT: %block39 = shufflevector <4 x i16> %col.load12, <4 x i16> poison, <2 x i32> <i32 2, i32 3>
; WRONG-NEXT: %31 = extractelement <4 x i16> %col.load13, i64 3
; WRONG-NEXT: %splat.splatinsert40 = insertelement <2 x i16> poison, i16 %31, i64 0
; WRONG-NEXT: %splat.splat41 = shufflevector <2 x i16> %splat.splatinsert40, <2 x i16> poison, <2 x i32> zeroinitializer
; WRONG-NEXT: %32 = mul <2 x i16> %block39, %splat.splat41
; WRONG-NEXT: %33 = add <2 x i16> %30, %32
; WRONG-NEXT: %34 = shufflevector <2 x i16> %33, <2 x i16> poison, <4 x i32> <i32 0, i32 1, i32 poison, i32 poison>
; WRONG-NEXT: %35 = shufflevector <4 x i16> %22, <4 x i16> %34, <4 x i32> <i32 0, i32 1, i32 4, i32 5>
; WRONG-NEXT: %block42 = shufflevector <4 x i16> %col.load, <4 x i16> poison, <2 x i32> <i32 0, i32 1>
; WRONG-NEXT: %36 = extractelement <4 x i16> %col.load15, i64 0
; WRONG-NEXT: %splat.splatinsert43 = insertelement <2 x i16> poison, i16 %36, i64 0
; WRONG-NEXT: %splat.splat44 = shufflevector <2 x i16> %splat.splatinsert43, <2 x i16> poison, <2 x i32> zeroinitializer
; WRONG-NEXT: %37 = mul <2 x i16> %block42, %splat.splat44
; WRONG-NEXT: %block45 = shufflevector <4 x i16> %col.load8, <4 x i16> poison, <2 x i32> <i32 0, i32 1>
; WRONG-NEXT: %38 = extractelement <4 x i16> %col.load15, i64 1
; WRONG-NEXT: %splat.splatinsert46 = insertelement <2 x i16> poison, i16 %38, i64 0
; WRONG-NEXT: %splat.splat47 = shufflevector <2 x i16> %splat.splatinsert46, <2 x i16> poison, <2 x i32> zeroinitializer
; WRONG-NEXT: %39 = mul <2 x i16> %block45, %splat.splat47
; WRONG-NEXT: %40 = add <2 x i16> %37, %39
; WRONG-NEXT: %block48 = shufflevector <4 x i16> %col.load10, <4 x i16> poison, <2 x i32> <i32 0, i32 1>
; WRONG-NEXT: %41 = extractelement <4 x i16> %col.load15, i64 2
; WRONG-NEXT: %splat.splatinsert49 = insertelement <2 x i16> poison, i16 %41, i64 0
; WRONG-NEXT: %splat.splat50 = shufflevector <2 x i16> %splat.splatinsert49, <2 x i16> poison, <2 x i32> zeroinitializer
; WRONG-NEXT: %42 = mul <2 x i16> %block48, %splat.splat50
; WRONG-NEXT: %43 = add <2 x i16> %40, %42
; WRONG-NEXT: %block51 = shufflevector <4 x i16> %col.load12, <4 x i16> poison, <2 x i32> <i32 0, i32 1>
; WRONG-NEXT: %44 = extractelement <4 x i16> %col.load15, i64 3
; WRONG-NEXT: %splat.splatinsert52 = insertelement <2 x i16> poison, i16 %44, i64 0
; WRONG-NEXT: %splat.splat53 = shufflevector <2 x i16> %splat.splatinsert52, <2 x i16> poison, <2 x i32> zeroinitializer
; WRONG-NEXT: %45 = mul <2 x i16> %block51, %splat.splat53
; WRONG-NEXT: %46 = add <2 x i16> %43, %45
; WRONG-NEXT: %47 = shufflevector <2 x i16> %46, <2 x i16> poison, <4 x i32> <i32 0, i32 1, i32 poison, i32 poison>
; WRONG-NEXT: %48 = shufflevector <4 x i16> zeroinitializer, <4 x i16> %47, <4 x i32> <i32 4, i32 5, i32 2, i32 3>
; WRONG-NEXT: %block54 = shufflevector <4 x i16> %48, <4 x i16> poison, <2 x i32> <i32 2, i32 3>
; WRONG-NEXT: %block55 = shufflevector <4 x i16> %col.load, <4 x i16> poison, <2 x i32> <i32 2, i32 3>
; WRONG-NEXT: %49 = extractelement <4 x i16> %col.load15, i64 0
; WRONG-NEXT: %splat.splatinsert56 = insertelement <2 x i16> poison, i16 %49, i64 0
; WRONG-NEXT: %splat.splat57 = shufflevector <2 x i16> %splat.splatinsert56, <2 x i16> poison, <2 x i32> zeroinitializer
; WRONG-NEXT: %50 = mul <2 x i16> %block55, %splat.splat57
; WRONG-NEXT: %block58 = shufflevector <4 x i16> %col.load8, <4 x i16> poison, <2 x i32> <i32 2, i32 3>
; WRONG-NEXT: %51 = extractelement <4 x i16> %col.load15, i64 1
; WRONG-NEXT: %splat.splatinsert59 = insertelement <2 x i16> poison, i16 %51, i64 0
; WRONG-NEXT: %splat.splat60 = shufflevector <2 x i16> %splat.splatinsert59, <2 x i16> poison, <2 x i32> zeroinitializer
; WRONG-NEXT: %52 = mul <2 x i16> %block58, %splat.splat60
; WRONG-NEXT: %53 = add <2 x i16> %50, %52
; WRONG-NEXT: %block61 = shufflevector <4 x i16> %col.load10, <4 x i16> poison, <2 x i32> <i32 2, i32 3>
; WRONG-NEXT: %54 = extractelement <4 x i16> %col.load15, i64 2
; WRONG-NEXT: %splat.splatinsert62 = insertelement <2 x i16> poison, i16 %54, i64 0
; WRONG-NEXT: %splat.splat63 = shufflevector <2 x i16> %splat.splatinsert62, <2 x i16> poison, <2 x i32> zeroinitializer
; WRONG-NEXT: %55 = mul <2 x i16> %block61, %splat.splat63
; WRONG-NEXT: %56 = add <2 x i16> %53, %55
; WRONG-NEXT: %block64 = shufflevector <4 x i16> %col.load12, <4 x i16> poison, <2 x i32> <i32 2, i32 3>
; WRONG-NEXT: %57 = extractelement <4 x i16> %col.load15, i64 3
; WRONG-NEXT: %splat.splatinsert65 = insertelement <2 x i16> poison, i16 %57, i64 0
; WRONG-NEXT: %splat.splat66 = shufflevector <2 x i16> %splat.splatinsert65, <2 x i16> poison, <2 x i32> zeroinitializer
; WRONG-NEXT: %58 = mul <2 x i16> %block64, %splat.splat66
; WRONG-NEXT: %59 = add <2 x i16> %56, %58
; WRONG-NEXT: %60 = shufflevector <2 x i16> %59, <2 x i16> poison, <4 x i32> <i32 0, i32 1, i32 poison, i32 poison>
; WRONG-NEXT: %61 = shufflevector <4 x i16> %48, <4 x i16> %60, <4 x i32> <i32 0, i32 1, i32 4, i32 5>
; WRONG-NEXT: %block67 = shufflevector <4 x i16> %col.load, <4 x i16> poison, <2 x i32> <i32 0, i32 1>
; WRONG-NEXT: %62 = extractelement <4 x i16> %col.load17, i64 0
; WRONG-NEXT: %splat.splatinsert68 = insertelement <2 x i16> poison, i16 %62, i64 0
; WRONG-NEXT: %splat.splat69 = shufflevector <2 x i16> %splat.splatinsert68, <2 x i16> poison, <2 x i32> zeroinitializer
; WRONG-NEXT: %63 = mul <2 x i16> %block67, %splat.splat69
; WRONG-NEXT: %block70 = shufflevector <4 x i16> %col.load8, <4 x i16> poison, <2 x i32> <i32 0, i32 1>
; WRONG-NEXT: %64 = extractelement <4 x i16> %col.load17, i64 1
; WRONG-NEXT: %splat.splatinsert71 = insertelement <2 x i16> poison, i16 %64, i64 0
; WRONG-NEXT: %splat.splat72 = shufflevector <2 x i16> %splat.splatinsert71, <2 x i16> poison, <2 x i32> zeroinitializer
; WRONG-NEXT: %65 = mul <2 x i16> %block70, %splat.splat72
; WRONG-NEXT: %66 = add <2 x i16> %63, %65
; WRONG-NEXT: %block73 = shufflevector <4 x i16> %col.load10, <4 x i16> poison, <2 x i32> <i32 0, i32 1>
; WRONG-NEXT: %67 = extractelement <4 x i16> %col.load17, i64 2
; WRONG-NEXT: %splat.splatinsert74 = insertelement <2 x i16> poison, i16 %67, i64 0
; WRONG-NEXT: %splat.splat75 = shufflevector <2 x i16> %splat.splatinsert74, <2 x i16> poison, <2 x i32> zeroinitializer
; WRONG-NEXT: %68 = mul <2 x i16> %block73, %splat.splat75
; WRONG-NEXT: %69 = add <2 x i16> %66, %68
; WRONG-NEXT: %block76 = shufflevector <4 x i16> %col.load12, <4 x i16> poison, <2 x i32> <i32 0, i32 1>
; WRONG-NEXT: %70 = extractelement <4 x i16> %col.load17, i64 3
; WRONG-NEXT: %splat.splatinsert77 = insertelement <2 x i16> poison, i16 %70, i64 0
; WRONG-NEXT: %splat.splat78 = shufflevector <2 x i16> %splat.splatinsert77, <2 x i16> poison, <2 x i32> zeroinitializer
; WRONG-NEXT: %71 = mul <2 x i16> %block76, %splat.splat78
; WRONG-NEXT: %72 = add <2 x i16> %69, %71
; WRONG-NEXT: %73 = shufflevector <2 x i16> %72, <2 x i16> poison, <4 x i32> <i32 0, i32 1, i32 poison, i32 poison>
; WRONG-NEXT: %74 = shufflevector <4 x i16> zeroinitializer, <4 x i16> %73, <4 x i32> <i32 4, i32 5, i32 2, i32 3>
; WRONG-NEXT: %block79 = shufflevector <4 x i16> %74, <4 x i16> poison, <2 x i32> <i32 2, i32 3>
; WRONG-NEXT: %block80 = shufflevector <4 x i16> %col.load, <4 x i16> poison, <2 x i32> <i32 2, i32 3>
; WRONG-NEXT: %75 = extractelement <4 x i16> %col.load17, i64 0
; WRONG-NEXT: %splat.splatinsert81 = insertelement <2 x i16> poison, i16 %75, i64 0
; WRONG-NEXT: %splat.splat82 = shufflevector <2 x i16> %splat.splatinsert81, <2 x i16> poison, <2 x i32> zeroinitializer
; WRONG-NEXT: %76 = mul <2 x i16> %block80, %splat.splat82
; WRONG-NEXT: %block83 = shufflevector <4 x i16> %col.load8, <4 x i16> poison, <2 x i32> <i32 2, i32 3>
; WRONG-NEXT: %77 = extractelement <4 x i16> %col.load17, i64 1
; WRONG-NEXT: %splat.splatinsert84 = insertelement <2 x i16> poison, i16 %77, i64 0
; WRONG-NEXT: %splat.splat85 = shufflevector <2 x i16> %splat.splatinsert84, <2 x i16> poison, <2 x i32> zeroinitializer
; WRONG-NEXT: %78 = mul <2 x i16> %block83, %splat.splat85
; WRONG-NEXT: %79 = add <2 x i16> %76, %78
; WRONG-NEXT: %block86 = shufflevector <4 x i16> %col.load10, <4 x i16> poison, <2 x i32> <i32 2, i32 3>
; WRONG-NEXT: %80 = extractelement <4 x i16> %col.load17, i64 2
; WRONG-NEXT: %splat.splatinsert87 = insertelement <2 x i16> poison, i16 %80, i64 0
; WRONG-NEXT: %splat.splat88 = shufflevector <2 x i16> %splat.splatinsert87, <2 x i16> poison, <2 x i32> zeroinitializer
; WRONG-NEXT: %81 = mul <2 x i16> %block86, %splat.splat88
; WRONG-NEXT: %82 = add <2 x i16> %79, %81
; WRONG-NEXT: %block89 = shufflevector <4 x i16> %col.load12, <4 x i16> poison, <2 x i32> <i32 2, i32 3>
; WRONG-NEXT: %83 = extractelement <4 x i16> %col.load17, i64 3
; WRONG-NEXT: %splat.splatinsert90 = insertelement <2 x i16> poison, i16 %83, i64 0
; WRONG-NEXT: %splat.splat91 = shufflevector <2 x i16> %splat.splatinsert90, <2 x i16> poison, <2 x i32> zeroinitializer
; WRONG-NEXT: %84 = mul <2 x i16> %block89, %splat.splat91
; WRONG-NEXT: %85 = add <2 x i16> %82, %84
; WRONG-NEXT: %86 = shufflevector <2 x i16> %85, <2 x i16> poison, <4 x i32> <i32 0, i32 1, i32 poison, i32 poison>
; WRONG-NEXT: %87 = shufflevector <4 x i16> %74, <4 x i16> %86, <4 x i32> <i32 0, i32 1, i32 4, i32 5>
; WRONG-NEXT: %block92 = shufflevector <4 x i16> %col.load, <4 x i16> poison, <2 x i32> <i32 0, i32 1>
; WRONG-NEXT: %88 = extractelement <4 x i16> %col.load19, i64 0
; WRONG-NEXT: %splat.splatinsert93 = insertelement <2 x i16> poison, i16 %88, i64 0
; WRONG-NEXT: %splat.splat94 = shufflevector <2 x i16> %splat.splatinsert93, <2 x i16> poison, <2 x i32> zeroinitializer
; WRONG-NEXT: %89 = mul <2 x i16> %block92, %splat.splat94
; WRONG-NEXT: %block95 = shufflevector <4 x i16> %col.load8, <4 x i16> poison, <2 x i32> <i32 0, i32 1>
; WRONG-NEXT: %90 = extractelement <4 x i16> %col.load19, i64 1
; WRONG-NEXT: %splat.splatinsert96 = insertelement <2 x i16> poison, i16 %90, i64 0
; WRONG-NEXT: %splat.splat97 = shufflevector <2 x i16> %splat.splatinsert96, <2 x i16> poison, <2 x i32> zeroinitializer
; WRONG-NEXT: %91 = mul <2 x i16> %block95, %splat.splat97
; WRONG-NEXT: %92 = add <2 x i16> %89, %91
; WRONG-NEXT: %block98 = shufflevector <4 x i16> %col.load10, <4 x i16> poison, <2 x i32> <i32 0, i32 1>
; WRONG-NEXT: %93 = extractelement <4 x i16> %col.load19, i64 2
; WRONG-NEXT: %splat.splatinsert99 = insertelement <2 x i16> poison, i16 %93, i64 0
; WRONG-NEXT: %splat.splat100 = shufflevector <2 x i16> %splat.splatinsert99, <2 x i16> poison, <2 x i32> zeroinitializer
; WRONG-NEXT: %94 = mul <2 x i16> %block98, %splat.splat100
; WRONG-NEXT: %95 = add <2 x i16> %92, %94
; WRONG-NEXT: %block101 = shufflevector <4 x i16> %col.load12, <4 x i16> poison, <2 x i32> <i32 0, i32 1>
; WRONG-NEXT: %96 = extractelement <4 x i16> %col.load19, i64 3
; WRONG-NEXT: %splat.splatinsert102 = insertelement <2 x i16> poison, i16 %96, i64 0
; WRONG-NEXT: %splat.splat103 = shufflevector <2 x i16> %splat.splatinsert102, <2 x i16> poison, <2 x i32> zeroinitializer
; WRONG-NEXT: %97 = mul <2 x i16> %block101, %splat.splat103
; WRONG-NEXT: %98 = add <2 x i16> %95, %97
; WRONG-NEXT: %99 = shufflevector <2 x i16> %98, <2 x i16> poison, <4 x i32> <i32 0, i32 1, i32 poison, i32 poison>
; WRONG-NEXT: %100 = shufflevector <4 x i16> zeroinitializer, <4 x i16> %99, <4 x i32> <i32 4, i32 5, i32 2, i32 3>
; WRONG-NEXT: %block104 = shufflevector <4 x i16> %100, <4 x i16> poison, <2 x i32> <i32 2, i32 3>
; WRONG-NEXT: %block105 = shufflevector <4 x i16> %col.load, <4 x i16> poison, <2 x i32> <i32 2, i32 3>
; WRONG-NEXT: %101 = extractelement <4 x i16> %col.load19, i64 0
; WRONG-NEXT: %splat.splatinsert106 = insertelement <2 x i16> poison, i16 %101, i64 0
; WRONG-NEXT: %splat.splat107 = shufflevector <2 x i16> %splat.splatinsert106, <2 x i16> poison, <2 x i32> zeroinitializer
; WRONG-NEXT: %102 = mul <2 x i16> %block105, %splat.splat107
; WRONG-NEXT: %block108 = shufflevector <4 x i16> %col.load8, <4 x i16> poison, <2 x i32> <i32 2, i32 3>
; WRONG-NEXT: %103 = extractelement <4 x i16> %col.load19, i64 1
; WRONG-NEXT: %splat.splatinsert109 = insertelement <2 x i16> poison, i16 %103, i64 0
; WRONG-NEXT: %splat.splat110 = shufflevector <2 x i16> %splat.splatinsert109, <2 x i16> poison, <2 x i32> zeroinitializer
; WRONG-NEXT: %104 = mul <2 x i16> %block108, %splat.splat110
; WRONG-NEXT: %105 = add <2 x i16> %102, %104
; WRONG-NEXT: %block111 = shufflevector <4 x i16> %col.load10, <4 x i16> poison, <2 x i32> <i32 2, i32 3>
; WRONG-NEXT: %106 = extractelement <4 x i16> %col.load19, i64 2
; WRONG-NEXT: %splat.splatinsert112 = insertelement <2 x i16> poison, i16 %106, i64 0
; WRONG-NEXT: %splat.splat113 = shufflevector <2 x i16> %splat.splatinsert112, <2 x i16> poison, <2 x i32> zeroinitializer
; WRONG-NEXT: %107 = mul <2 x i16> %block111, %splat.splat113
; WRONG-NEXT: %108 = add <2 x i16> %105, %107
; WRONG-NEXT: %block114 = shufflevector <4 x i16> %col.load12, <4 x i16> poison, <2 x i32> <i32 2, i32 3>
; WRONG-NEXT: %109 = extractelement <4 x i16> %col.load19, i64 3
; WRONG-NEXT: %splat.splatinsert115 = insertelement <2 x i16> poison, i16 %109, i64 0
; WRONG-NEXT: %splat.splat116 = shufflevector <2 x i16> %splat.splatinsert115, <2 x i16> poison, <2 x i32> zeroinitializer
; WRONG-NEXT: %110 = mul <2 x i16> %block114, %splat.splat116
; WRONG-NEXT: %111 = add <2 x i16> %108, %110
; WRONG-NEXT: %112 = shufflevector <2 x i16> %111, <2 x i16> poison, <4 x i32> <i32 0, i32 1, i32 poison, i32 poison>
; WRONG-NEXT: %113 = shufflevector <4 x i16> %100, <4 x i16> %112, <4 x i32> <i32 0, i32 1, i32 4, i32 5>
; WRONG-NEXT: %114 = getelementptr i16, ptr %a, i64 0
; WRONG-NEXT: store <4 x i16> %35, ptr %114, align 32
; WRONG-NEXT: %vec.gep117 = getelementptr i16, ptr %114, i64 4
; WRONG-NEXT: store <4 x i16> %61, ptr %vec.gep117, align 8
; WRONG-NEXT: %vec.gep118 = getelementptr i16, ptr %114, i64 8
; WRONG-NEXT: store <4 x i16> %87, ptr %vec.gep118, align 16
; WRONG-NEXT: %vec.gep119 = getelementptr i16, ptr %114, i64 12
; WRONG-NEXT: store <4 x i16> %113, ptr %vec.gep119, align 8
; WRONG-NEXT: ret void
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "opt", "settings": {"passes": "lower-matrix-intrinsics", "effort": "quick"}, "verdict": "miscompile", "blame": "llvm", "signature": "lower-matrix-intrinsics: unjustified alignment, in code with matrix.multiply", "llvm": "22.1.0", "status": "open", "note": "A fused matrix product copies an operand that may alias its result to a slot with an element's alignment, and loads it with the original's.", "triage": {"harm": "poison", "confirmed": "LangRef, 'load' Instruction: to overestimate the alignment is undefined behaviour, and the slot has 2 where the load claims 32", "from_c": "Not reached with a global matrix of alignment 64, for which no copy was made", "found": "campaign", "tracker": "none found"}}

declare <16 x i16> @llvm.matrix.multiply.v16i16.v16i16.v16i16(<16 x i16>, <16 x i16>, i32, i32, i32)

define void @f(ptr %a) {
entry:
  %v1 = load <16 x i16>, ptr %a
  %v2 = call <16 x i16> @llvm.matrix.multiply.v16i16.v16i16.v16i16(<16 x i16> %v1, <16 x i16> %v1, i32 4, i32 4, i32 4)
  store <16 x i16> %v2, ptr %a
  ret void
}
