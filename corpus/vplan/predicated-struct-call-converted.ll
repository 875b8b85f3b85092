; RUN: opt -passes=loop-vectorize -mtriple=x86_64-unknown-linux-gnu -S %s | not FileCheck --check-prefix=WRONG --match-full-lines %s
; WRONG: define i8 @f() {
; WRONG-NEXT: entry:
; WRONG-NEXT: br label %vector.ph
; WRONG-EMPTY:
; WRONG-NEXT: vector.ph:{{.*}}
; WRONG-NEXT: br label %vector.body
; WRONG-EMPTY:
; WRONG-NEXT: vector.body:{{.*}}
; WRONG-NEXT: %index = phi i32 [ 0, %vector.ph ], [ %index.next, %pred.call.continue2 ]
; WRONG-NEXT: %broadcast.splatinsert = insertelement <2 x i32> poison, i32 %index, i64 0
; WRONG-NEXT: %broadcast.splat = shufflevector <2 x i32> %broadcast.splatinsert, <2 x i32> poison, <2 x i32> zeroinitializer
; WRONG-NEXT: %vec.iv = add <2 x i32> %broadcast.splat, <i32 0, i32 1>
; WRONG-NEXT: %0 = icmp ule <2 x i32> %vec.iv, splat (i32 2)
; WRONG-NEXT: %1 = extractelement <2 x i1> %0, i32 0
; WRONG-NEXT: br i1 %1, label %pred.call.if, label %pred.call.continue
; WRONG-EMPTY:
; WRONG-NEXT: pred.call.if:{{.*}}
; WRONG-NEXT: %2 = call { double, double } @library16(float 0.000000e+00) #{{[0-9]+}}
; WRONG-NEXT: %3 = extractvalue { double, double } %2, 0
; WRONG-NEXT: %4 = insertelement <2 x double> poison, double %3, i32 0
; WRONG-NEXT: %5 = insertvalue { <2 x double>, <2 x double> } poison, <2 x double> %4, 0
; WRONG-NEXT: %6 = extractvalue { double, double } %2, 1
; WRONG-NEXT: %7 = extractvalue { <2 x double>, <2 x double> } %5, 1
; WRONG-NEXT: %8 = insertelement <2 x double> %7, double %6, i32 0
; WRONG-NEXT: %9 = insertvalue { <2 x double>, <2 x double> } %5, <2 x double> %8, 1
; WRONG-NEXT: br label %pred.call.continue
; WRONG-EMPTY:
; WRONG-NEXT: pred.call.continue:{{.*}}
; WRONG-NEXT: %10 = phi { <2 x double>, <2 x double> } [ poison, %vector.body ], [ %5, %pred.call.if ]
; WRONG-NEXT: %11 = extractelement <2 x i1> %0, i32 1
; WRONG-NEXT: br i1 %11, label %pred.call.if1, label %pred.call.continue2
; WRONG-EMPTY:
; WRONG-NEXT: pred.call.if1:{{.*}}
; WRONG-NEXT: %12 = call { double, double } @library16(float 0.000000e+00) #{{[0-9]+}}
; WRONG-NEXT: %13 = extractvalue { double, double } %12, 0
; WRONG-NEXT: %14 = extractvalue { <2 x double>, <2 x double> } %10, 0
; WRONG-NEXT: %15 = insertelement <2 x double> %14, double %13, i32 1
; WRONG-NEXT: %16 = insertvalue { <2 x double>, <2 x double> } %10, <2 x double> %15, 0
; WRONG-NEXT: %17 = extractvalue { double, double } %12, 1
; WRONG-NEXT: %18 = extractvalue { <2 x double>, <2 x double> } %16, 1
; WRONG-NEXT: %19 = insertelement <2 x double> %18, double %17, i32 1
; WRONG-NEXT: %20 = insertvalue { <2 x double>, <2 x double> } %16, <2 x double> %19, 1
; WRONG-NEXT: br label %pred.call.continue2
; WRONG-EMPTY:
; WRONG-NEXT: pred.call.continue2:{{.*}}
; WRONG-NEXT: %21 = phi { <2 x double>, <2 x double> } [ %10, %pred.call.continue ], [ %16, %pred.call.if1 ]
; WRONG-NEXT: %22 = extractvalue { <2 x double>, <2 x double> } %21, 1
; WRONG-NEXT: %23 = fptoui <2 x double> %22 to <2 x i8>
; WRONG-NEXT: %index.next = add nuw i32 %index, 2
; WRONG-NEXT: %24 = icmp eq i32 %index.next, 4
; WRONG-NEXT: br i1 %24, label %middle.block, label %vector.body, !llvm.loop !{{[0-9]+}}
; WRONG-EMPTY:
; WRONG-NEXT: middle.block:{{.*}}
; WRONG-NEXT: %25 = xor <2 x i1> %0, splat (i1 true)
; WRONG-NEXT: %first.inactive.lane = call i64 @llvm.experimental.cttz.elts.i64.v2i1(<2 x i1> %25, i1 false)
; WRONG-NEXT: %last.active.lane = sub i64 %first.inactive.lane, 1
; WRONG-NEXT: %26 = extractelement <2 x i8> %23, i64 %last.active.lane
; WRONG-NEXT: br label %bb2
; WRONG-EMPTY:
; WRONG-NEXT: bb2:{{.*}}
; WRONG-NEXT: ret i8 %26
; WRONG-NEXT: }
; difftest: {"format": 1, "target": "vplan", "settings": {"effort": "quick"}, "verdict": "miscompile", "blame": "llvm", "signature": "loop-vectorize: new poison, in a loop with predication, call, float conversion", "llvm": "22.1.0", "status": "open", "note": "The phi after a predicated call that returns a struct takes the aggregate from before the last field was inserted, so that field is poison.", "triage": {"harm": "poison", "found": "campaign"}}

declare { double, double } @library16(float)

declare { <4 x double>, <4 x double> } @library16.M4(<4 x float>, <4 x i1>)

define i8 @f() {
entry:
  br label %bb1

bb1:
  %v1 = phi i8 [ 0, %entry ], [ %v2, %bb1 ]
  %v2 = add i8 %v1, 1
  %v3 = call { double, double } @library16(float 0.000000e+00) #0
  %v4 = extractvalue { double, double } %v3, 1
  %v5 = fptoui double %v4 to i8
  %v6 = icmp eq i8 %v1, 2
  br i1 %v6, label %bb2, label %bb1, !llvm.loop !0

bb2:
  ret i8 %v5
}

attributes #0 = { "vector-function-abi-variant"="_ZGV_LLVM_M4v_library16(library16.M4),_ZGV_LLVM_M8v_library16(library16.M8),_ZGVsMxv_library16(library16.Mx)" }

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.vectorize.width", i32 2}
