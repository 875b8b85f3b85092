; RUN: opt -passes=loop-vectorize -mtriple=x86_64-unknown-linux-gnu -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define i8 @f() {
; WRONG-NEXT: entry:
; WRONG-NEXT: br label %vector.ph
; WRONG-EMPTY:
; WRONG-NEXT: vector.ph:{{.*}}
; WRONG-NEXT: br label %vector.body
; WRONG-EMPTY:
; WRONG-NEXT: vector.body:{{.*}}
; WRONG-NEXT: br i1 true, label %pred.call.if, label %pred.call.continue
; WRONG-EMPTY:
; WRONG-NEXT: pred.call.if:{{.*}}
; WRONG-NEXT: %0 = call { i8, i8 } @library8(i8 0) #{{[0-9]+}}
; WRONG-NEXT: %1 = extractvalue { i8, i8 } %0, 0
; WRONG-NEXT: %2 = insertelement <16 x i8> poison, i8 %1, i32 0
; WRONG-NEXT: %3 = insertvalue { <16 x i8>, <16 x i8> } poison, <16 x i8> %2, 0
; WRONG-NEXT: %4 = extractvalue { i8, i8 } %0, 1
; WRONG-NEXT: %5 = extractvalue { <16 x i8>, <16 x i8> } %3, 1
; WRONG-NEXT: %6 = insertelement <16 x i8> %5, i8 %4, i32 0
; WRONG-NEXT: %7 = insertvalue { <16 x i8>, <16 x i8> } %3, <16 x i8> %6, 1
; WRONG-NEXT: br label %pred.call.continue
; WRONG-EMPTY:
; WRONG-NEXT: pred.call.continue:{{.*}}
; WRONG-NEXT: %8 = phi { <16 x i8>, <16 x i8> } [ poison, %vector.body ], [ %3, %pred.call.if ]
; WRONG-NEXT: br i1 true, label %pred.call.if1, label %pred.call.continue2
; WRONG-EMPTY:
; WRONG-NEXT: pred.call.if1:{{.*}}
; WRONG-NEXT: %9 = call { i8, i8 } @library8(i8 0) #{{[0-9]+}}
; WRONG-NEXT: %10 = extractvalue { i8, i8 } %9, 0
; WRONG-NEXT: %11 = extractvalue { <16 x i8>, <16 x i8> } %8, 0
; WRONG-NEXT: %12 = insertelement <16 x i8> %11, i8 %10, i32 1
; WRONG-NEXT: %13 = insertvalue { <16 x i8>, <16 x i8> } %8, <16 x i8> %12, 0
; WRONG-NEXT: %14 = extractvalue { i8, i8 } %9, 1
; WRONG-NEXT: %15 = extractvalue { <16 x i8>, <16 x i8> } %13, 1
; WRONG-NEXT: %16 = insertelement <16 x i8> %15, i8 %14, i32 1
; WRONG-NEXT: %17 = insertvalue { <16 x i8>, <16 x i8> } %13, <16 x i8> %16, 1
; WRONG-NEXT: br label %pred.call.continue2
; WRONG-EMPTY:
; WRONG-NEXT: pred.call.continue2:{{.*}}
; WRONG-NEXT: %18 = phi { <16 x i8>, <16 x i8> } [ %8, %pred.call.continue ], [ %13, %pred.call.if1 ]
; WRONG-NEXT: br i1 false, label %pred.call.if3, label %pred.call.continue4
; WRONG-EMPTY:
; WRONG-NEXT: pred.call.if3:{{.*}}
; WRONG-NEXT: %19 = call { i8, i8 } @library8(i8 0) #{{[0-9]+}}
; WRONG-NEXT: %20 = extractvalue { i8, i8 } %19, 0
; WRONG-NEXT: %21 = extractvalue { <16 x i8>, <16 x i8> } %18, 0
; WRONG-NEXT: %22 = insertelement <16 x i8> %21, i8 %20, i32 2
; WRONG-NEXT: %23 = insertvalue { <16 x i8>, <16 x i8> } %18, <16 x i8> %22, 0
; WRONG-NEXT: %24 = extractvalue { i8, i8 } %19, 1
; WRONG-NEXT: %25 = extractvalue { <16 x i8>, <16 x i8> } %23, 1
; WRONG-NEXT: %26 = insertelement <16 x i8> %25, i8 %24, i32 2
; WRONG-NEXT: %27 = insertvalue { <16 x i8>, <16 x i8> } %23, <16 x i8> %26, 1
; WRONG-NEXT: br label %pred.call.continue4
; WRONG-EMPTY:
; WRONG-NEXT: pred.call.continue4:{{.*}}
; WRONG-NEXT: %28 = phi { <16 x i8>, <16 x i8> } [ %18, %pred.call.continue2 ], [ %23, %pred.call.if3 ]
; WRONG-NEXT: br i1 false, label %pred.call.if5, label %pred.call.continue6
; WRONG-EMPTY:
; WRONG-NEXT: pred.call.if5:{{.*}}
; WRONG-NEXT: %29 = call { i8, i8 } @library8(i8 0) #{{[0-9]+}}
; WRONG-NEXT: %30 = extractvalue { i8, i8 } %29, 0
; WRONG-NEXT: %31 = extractvalue { <16 x i8>, <16 x i8> } %28, 0
; WRONG-NEXT: %32 = insertelement <16 x i8> %31, i8 %30, i32 3
; WRONG-NEXT: %33 = insertvalue { <16 x i8>, <16 x i8> } %28, <16 x i8> %32, 0
; WRONG-NEXT: %34 = extractvalue { i8, i8 } %29, 1
; WRONG-NEXT: %35 = extractvalue { <16 x i8>, <16 x i8> } %33, 1
; WRONG-NEXT: %36 = insertelement <16 x i8> %35, i8 %34, i32 3
; WRONG-NEXT: %37 = insertvalue { <16 x i8>, <16 x i8> } %33, <16 x i8> %36, 1
; WRONG-NEXT: br label %pred.call.continue6
; WRONG-EMPTY:
; WRONG-NEXT: pred.call.continue6:{{.*}}
; WRONG-NEXT: %38 = phi { <16 x i8>, <16 x i8> } [ %28, %pred.call.continue4 ], [ %33, %pred.call.if5 ]
; WRONG-NEXT: br i1 false, label %pred.call.if7, label %pred.call.continue8
; WRONG-EMPTY:
; WRONG-NEXT: pred.call.if7:{{.*}}
; WRONG-NEXT: %39 = call { i8, i8 } @library8(i8 0) #{{[0-9]+}}
; WRONG-NEXT: %40 = extractvalue { i8, i8 } %39, 0
; WRONG-NEXT: %41 = extractvalue { <16 x i8>, <16 x i8> } %38, 0
; WRONG-NEXT: %42 = insertelement <16 x i8> %41, i8 %40, i32 4
; WRONG-NEXT: %43 = insertvalue { <16 x i8>, <16 x i8> } %38, <16 x i8> %42, 0
; WRONG-NEXT: %44 = extractvalue { i8, i8 } %39, 1
; WRONG-NEXT: %45 = extractvalue { <16 x i8>, <16 x i8> } %43, 1
; WRONG-NEXT: %46 = insertelement <16 x i8> %45, i8 %44, i32 4
; WRONG-NEXT: %47 = insertvalue { <16 x i8>, <16 x i8> } %43, <16 x i8> %46, 1
; WRONG-NEXT: br label %pred.call.continue8
; WRONG-EMPTY:
; WRONG-NEXT: pred.call.continue8:{{.*}}
; WRONG-NEXT: %48 = phi { <16 x i8>, <16 x i8> } [ %38, %pred.call.continue6 ], [ %43, %pred.call.if7 ]
; WRONG-NEXT: br i1 false, label %pred.call.if9, label %pred.call.continue10
; WRONG-EMPTY:
; WRONG-NEXT: pred.call.if9:{{.*}}
; WRONG-NEXT: %49 = call { i8, i8 } @library8(i8 0) #{{[0-9]+}}
; WRONG-NEXT: %50 = extractvalue { i8, i8 } %49, 0
; WRONG-NEXT: %51 = extractvalue { <16 x i8>, <16 x i8> } %48, 0
; WRONG-NEXT: %52 = insertelement <16 x i8> %51, i8 %50, i32 5
; WRONG-NEXT: %53 = insertvalue { <16 x i8>, <16 x i8> } %48, <16 x i8> %52, 0
; WRONG-NEXT: %54 = extractvalue { i8, i8 } %49, 1
; WRONG-NEXT: %55 = extractvalue { <16 x i8>, <16 x i8> } %53, 1
; WRONG-NEXT: %56 = insertelement <16 x i8> %55, i8 %54, i32 5
; WRONG-NEXT: %57 = insertvalue { <16 x i8>, <16 x i8> } %53, <16 x i8> %56, 1
; WRONG-NEXT: br label %pred.call.continue10
; WRONG-EMPTY:
; WRONG-NEXT: pred.call.continue10:{{.*}}
; WRONG-NEXT: %58 = phi { <16 x i8>, <16 x i8> } [ %48, %pred.call.continue8 ], [ %53, %pred.call.if9 ]
; WRONG-NEXT: br i1 false, label %pred.call.if11, label %pred.call.continue12
; WRONG-EMPTY:
; WRONG-NEXT: pred.call.if11:{{.*}}
; WRONG-NEXT: %59 = call { i8, i8 } @library8(i8 0) #{{[0-9]+}}
; WRONG-NEXT: %60 = extractvalue { i8, i8 } %59, 0
; WRONG-NEXT: %61 = extractvalue { <16 x i8>, <16 x i8> } %58, 0
; WRONG-NEXT: %62 = insertelement <16 x i8> %61, i8 %60, i32 6
; WRONG-NEXT: %63 = insertvalue { <16 x i8>, <16 x i8> } %58, <16 x i8> %62, 0
; WRONG-NEXT: %64 = extractvalue { i8, i8 } %59, 1
; WRONG-NEXT: %65 = extractvalue { <16 x i8>, <16 x i8> } %63, 1
; WRONG-NEXT: %66 = insertelement <16 x i8> %65, i8 %64, i32 6
; WRONG-NEXT: %67 = insertvalue { <16 x i8>, <16 x i8> } %63, <16 x i8> %66, 1
; WRONG-NEXT: br label %pred.call.continue12
; WRONG-EMPTY:
; WRONG-NEXT: pred.call.continue12:{{.*}}
; WRONG-NEXT: %68 = phi { <16 x i8>, <16 x i8> } [ %58, %pred.call.continue10 ], [ %63, %pred.call.if11 ]
; WRONG-NEXT: br i1 false, label %pred.call.if13, label %pred.call.continue14
; WRONG-EMPTY:
; WRONG-NEXT: pred.call.if13:{{.*}}
; WRONG-NEXT: %69 = call { i8, i8 } @library8(i8 0) #{{[0-9]+}}
; WRONG-NEXT: %70 = extractvalue { i8, i8 } %69, 0
; WRONG-NEXT: %71 = extractvalue { <16 x i8>, <16 x i8> } %68, 0
; WRONG-NEXT: %72 = insertelement <16 x i8> %71, i8 %70, i32 7
; WRONG-NEXT: %73 = insertvalue { <16 x i8>, <16 x i8> } %68, <16 x i8> %72, 0
; WRONG-NEXT: %74 = extractvalue { i8, i8 } %69, 1
; WRONG-NEXT: %75 = extractvalue { <16 x i8>, <16 x i8> } %73, 1
; WRONG-NEXT: %76 = insertelement <16 x i8> %75, i8 %74, i32 7
; WRONG-NEXT: %77 = insertvalue { <16 x i8>, <16 x i8> } %73, <16 x i8> %76, 1
; WRONG-NEXT: br label %pred.call.continue14
; WRONG-EMPTY:
; WRONG-NEXT: pred.call.continue14:{{.*}}
; WRONG-NEXT: %78 = phi { <16 x i8>, <16 x i8> } [ %68, %pred.call.continue12 ], [ %73, %pred.call.if13 ]
; WRONG-NEXT: br i1 false, label %pred.call.if15, label %pred.call.continue16
; WRONG-EMPTY:
; WRONG-NEXT: pred.call.if15:{{.*}}
; WRONG-NEXT: %79 = call { i8, i8 } @library8(i8 0) #{{[0-9]+}}
; WRONG-NEXT: %80 = extractvalue { i8, i8 } %79, 0
; WRONG-NEXT: %81 = extractvalue { <16 x i8>, <16 x i8> } %78, 0
; WRONG-NEXT: %82 = insertelement <16 x i8> %81, i8 %80, i32 8
; WRONG-NEXT: %83 = insertvalue { <16 x i8>, <16 x i8> } %78, <16 x i8> %82, 0
; WRONG-NEXT: %84 = extractvalue { i8, i8 } %79, 1
; WRONG-NEXT: %85 = extractvalue { <16 x i8>, <16 x i8> } %83, 1
; WRONG-NEXT: %86 = insertelement <16 x i8> %85, i8 %84, i32 8
; WRONG-NEXT: %87 = insertvalue { <16 x i8>, <16 x i8> } %83, <16 x i8> %86, 1
; WRONG-NEXT: br label %pred.call.continue16
; WRONG-EMPTY:
; WRONG-NEXT: pred.call.continue16:{{.*}}
; WRONG-NEXT: %88 = phi { <16 x i8>, <16 x i8> } [ %78, %pred.call.continue14 ], [ %83, %pred.call.if15 ]
; WRONG-NEXT: br i1 false, label %pred.call.if17, label %pred.call.continue18
; WRONG-EMPTY:
; WRONG-NEXT: pred.call.if17:{{.*}}
; WRONG-NEXT: %89 = call { i8, i8 } @library8(i8 0) #{{[0-9]+}}
; WRONG-NEXT: %90 = extractvalue { i8, i8 } %89, 0
; WRONG-NEXT: %91 = extractvalue { <16 x i8>, <16 x i8> } %88, 0
; WRONG-NEXT: %92 = insertelement <16 x i8> %91, i8 %90, i32 9
; WRONG-NEXT: %93 = insertvalue { <16 x i8>, <16 x i8> } %88, <16 x i8> %92, 0
; WRONG-NEXT: %94 = extractvalue { i8, i8 } %89, 1
; WRONG-NEXT: %95 = extractvalue { <16 x i8>, <16 x i8> } %93, 1
; WRONG-NEXT: %96 = insertelement <16 x i8> %95, i8 %94, i32 9
; WRONG-NEXT: %97 = insertvalue { <16 x i8>, <16 x i8> } %93, <16 x i8> %96, 1
; WRONG-NEXT: br label %pred.call.continue18
; WRONG-EMPTY:
; WRONG-NEXT: pred.call.continue18:{{.*}}
; WRONG-NEXT: %98 = phi { <16 x i8>, <16 x i8> } [ %88, %pred.call.continue16 ], [ %93, %pred.call.if17 ]
; WRONG-NEXT: br i1 false, label %pred.call.if19, label %pred.call.continue20
; WRONG-EMPTY:
; WRONG-NEXT: pred.call.if19:{{.*}}
; WRONG-NEXT: %99 = call { i8, i8 } @library8(i8 0) #{{[0-9]+}}
; WRONG-NEXT: %100 = extractvalue { i8, i8 } %99, 0
; WRONG-NEXT: %101 = extractvalue { <16 x i8>, <16 x i8> } %98, 0
; WRONG-NEXT: %102 = insertelement <16 x i8> %101, i8 %100, i32 10
; WRONG-NEXT: %103 = insertvalue { <16 x i8>, <16 x i8> } %98, <16 x i8> %102, 0
; WRONG-NEXT: %104 = extractvalue { i8, i8 } %99, 1
; WRONG-NEXT: %105 = extractvalue { <16 x i8>, <16 x i8> } %103, 1
; WRONG-NEXT: %106 = insertelement <16 x i8> %105, i8 %104, i32 10
; WRONG-NEXT: %107 = insertvalue { <16 x i8>, <16 x i8> } %103, <16 x i8> %106, 1
; WRONG-NEXT: br label %pred.call.continue20
; WRONG-EMPTY:
; WRONG-NEXT: pred.call.continue20:{{.*}}
; WRONG-NEXT: %108 = phi { <16 x i8>, <16 x i8> } [ %98, %pred.call.continue18 ], [ %103, %pred.call.if19 ]
; WRONG-NEXT: br i1 false, label %pred.call.if21, label %pred.call.continue22
; WRONG-EMPTY:
; WRONG-NEXT: pred.call.if21:{{.*}}
; WRONG-NEXT: %109 = call { i8, i8 } @library8(i8 0) #{{[0-9]+}}
; WRONG-NEXT: %110 = extractvalue { i8, i8 } %109, 0
; WRONG-NEXT: %111 = extractvalue { <16 x i8>, <16 x i8> } %108, 0
; WRONG-NEXT: %112 = insertelement <16 x i8> %111, i8 %110, i32 11
; WRONG-NEXT: %113 = insertvalue { <16 x i8>, <16 x i8> } %108, <16 x i8> %112, 0
; WRONG-NEXT: %114 = extractvalue { i8, i8 } %109, 1
; WRONG-NEXT: %115 = extractvalue { <16 x i8>, <16 x i8> } %113, 1
; WRONG-NEXT: %116 = insertelement <16 x i8> %115, i8 %114, i32 11
; WRONG-NEXT: %117 = insertvalue { <16 x i8>, <16 x i8> } %113, <16 x i8> %116, 1
; WRONG-NEXT: br label %pred.call.continue22
; WRONG-EMPTY:
; WRONG-NEXT: pred.call.continue22:{{.*}}
; WRONG-NEXT: %118 = phi { <16 x i8>, <16 x i8> } [ %108, %pred.call.continue20 ], [ %113, %pred.call.if21 ]
; WRONG-NEXT: br i1 false, label %pred.call.if23, label %pred.call.continue24
; WRONG-EMPTY:
; WRONG-NEXT: pred.call.if23:{{.*}}
; WRONG-NEXT: %119 = call { i8, i8 } @library8(i8 0) #{{[0-9]+}}
; WRONG-NEXT: %120 = extractvalue { i8, i8 } %119, 0
; WRONG-NEXT: %121 = extractvalue { <16 x i8>, <16 x i8> } %118, 0
; WRONG-NEXT: %122 = insertelement <16 x i8> %121, i8 %120, i32 12
; WRONG-NEXT: %123 = insertvalue { <16 x i8>, <16 x i8> } %118, <16 x i8> %122, 0
; WRONG-NEXT: %124 = extractvalue { i8, i8 } %119, 1
; WRONG-NEXT: %125 = extractvalue { <16 x i8>, <16 x i8> } %123, 1
; WRONG-NEXT: %126 = insertelement <16 x i8> %125, i8 %124, i32 12
; WRONG-NEXT: %127 = insertvalue { <16 x i8>, <16 x i8> } %123, <16 x i8> %126, 1
; WRONG-NEXT: br label %pred.call.continue24
; WRONG-EMPTY:
; WRONG-NEXT: pred.call.continue24:{{.*}}
; WRONG-NEXT: %128 = phi { <16 x i8>, <16 x i8> } [ %118, %pred.call.continue22 ], [ %123, %pred.call.if23 ]
; WRONG-NEXT: br i1 false, label %pred.call.if25, label %pred.call.continue26
; WRONG-EMPTY:
; WRONG-NEXT: pred.call.if25:{{.*}}
; WRONG-NEXT: %129 = call { i8, i8 } @library8(i8 0) #{{[0-9]+}}
; WRONG-NEXT: %130 = extractvalue { i8, i8 } %129, 0
; WRONG-NEXT: %131 = extractvalue { <16 x i8>, <16 x i8> } %128, 0
; WRONG-NEXT: %132 = insertelement <16 x i8> %131, i8 %130, i32 13
; WRONG-NEXT: %133 = insertvalue { <16 x i8>, <16 x i8> } %128, <16 x i8> %132, 0
; WRONG-NEXT: %134 = extractvalue { i8, i8 } %129, 1
; WRONG-NEXT: %135 = extractvalue { <16 x i8>, <16 x i8> } %133, 1
; WRONG-NEXT: %136 = insertelement <16 x i8> %135, i8 %134, i32 13
; WRONG-NEXT: %137 = insertvalue { <16 x i8>, <16 x i8> } %133, <16 x i8> %136, 1
; WRONG-NEXT: br label %pred.call.continue26
; WRONG-EMPTY:
; WRONG-NEXT: pred.call.continue26:{{.*}}
; WRONG-NEXT: %138 = phi { <16 x i8>, <16 x i8> } [ %128, %pred.call.continue24 ], [ %133, %pred.call.if25 ]
; WRONG-NEXT: br i1 false, label %pred.call.if27, label %pred.call.continue28
; WRONG-EMPTY:
; WRONG-NEXT: pred.call.if27:{{.*}}
; WRONG-NEXT: %139 = call { i8, i8 } @library8(i8 0) #{{[0-9]+}}
; WRONG-NEXT: %140 = extractvalue { i8, i8 } %139, 0
; WRONG-NEXT: %141 = extractvalue { <16 x i8>, <16 x i8> } %138, 0
; WRONG-NEXT: %142 = insertelement <16 x i8> %141, i8 %140, i32 14
; WRONG-NEXT: %143 = insertvalue { <16 x i8>, <16 x i8> } %138, <16 x i8> %142, 0
; WRONG-NEXT: %144 = extractvalue { i8, i8 } %139, 1
; WRONG-NEXT: %145 = extractvalue { <16 x i8>, <16 x i8> } %143, 1
; WRONG-NEXT: %146 = insertelement <16 x i8> %145, i8 %144, i32 14
; WRONG-NEXT: %147 = insertvalue { <16 x i8>, <16 x i8> } %143, <16 x i8> %146, 1
; WRONG-NEXT: br label %pred.call.continue28
; WRONG-EMPTY:
; WRONG-NEXT: pred.call.continue28:{{.*}}
; WRONG-NEXT: %148 = phi { <16 x i8>, <16 x i8> } [ %138, %pred.call.continue26 ], [ %143, %pred.call.if27 ]
; WRONG-NEXT: br i1 false, label %pred.call.if29, label %pred.call.continue30
; WRONG-EMPTY:
; WRONG-NEXT: pred.call.if29:{{.*}}
; WRONG-NEXT: %149 = call { i8, i8 } @library8(i8 0) #{{[0-9]+}}
; WRONG-NEXT: %150 = extractvalue { i8, i8 } %149, 0
; WRONG-NEXT: %151 = extractvalue { <16 x i8>, <16 x i8> } %148, 0
; WRONG-NEXT: %152 = insertelement <16 x i8> %151, i8 %150, i32 15
; WRONG-NEXT: %153 = insertvalue { <16 x i8>, <16 x i8> } %148, <16 x i8> %152, 0
; WRONG-NEXT: %154 = extractvalue { i8, i8 } %149, 1
; WRONG-NEXT: %155 = extractvalue { <16 x i8>, <16 x i8> } %153, 1
; WRONG-NEXT: %156 = insertelement <16 x i8> %155, i8 %154, i32 15
; WRONG-NEXT: %157 = insertvalue { <16 x i8>, <16 x i8> } %153, <16 x i8> %156, 1
; WRONG-NEXT: br label %pred.call.continue30
; WRONG-EMPTY:
; WRONG-NEXT: pred.call.continue30:{{.*}}
; WRONG-NEXT: %158 = phi { <16 x i8>, <16 x i8> } [ %148, %pred.call.continue28 ], [ %153, %pred.call.if29 ]
; WRONG-NEXT: %159 = extractvalue { <16 x i8>, <16 x i8> } %158, 1
; WRONG-NEXT: br label %middle.block
; WRONG-EMPTY:
; WRONG-NEXT: middle.block:{{.*}}
; WRONG-NEXT: %first.inactive.lane = call i64 @llvm.experimental.cttz.elts.i64.v16i1(<16 x i1> <i1 false, i1 false, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true, i1 true>, i1 false)
; WRONG-NEXT: %last.active.lane = sub i64 %first.inactive.lane, 1
; WRONG-NEXT: %160 = extractelement <16 x i8> %159, i64 %last.active.lane
; WRONG-NEXT: br label %bb2
; WRONG-EMPTY:
; WRONG-NEXT: bb2:{{.*}}
; WRONG-NEXT: ret i8 %160
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "vplan", "verdict": "miscompile", "blame": "llvm", "signature": "loop-vectorize: new poison, in a loop with predication, call", "llvm": "22.1.0", "status": "open", "note": "The phi after a predicated call that returns a struct takes the aggregate from before the last field was inserted, so that field is poison.", "triage": {"harm": "poison", "confirmed": "LangRef, Poison Values: the field that is returned is never inserted into the poison aggregate", "from_c": "Not reached: it takes a vector variant of a call that returns a struct and is not speculatable, which clang does not declare", "found": "campaign", "tracker": "none found"}}

declare { i8, i8 } @library8(i8)

declare void @library8.M2()

define i8 @f() {
entry:
  br label %bb1

bb1:
  %v1 = phi i8 [ 0, %entry ], [ %v2, %bb1 ]
  %v2 = add i8 %v1, 1
  %v3 = call { i8, i8 } @library8(i8 0) #0
  %v4 = extractvalue { i8, i8 } %v3, 1
  %v5 = icmp eq i8 %v1, 1
  br i1 %v5, label %bb2, label %bb1, !llvm.loop !0

bb2:
  ret i8 %v4
}

attributes #0 = { "vector-function-abi-variant"="_ZGV_LLVM_M2v_library8(library8.M2),_ZGV_LLVM_M4v_library8(library8.M4),_ZGV_LLVM_M8v_library8(library8.M8)" }

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.vectorize.width", i32 16}
