; RUN: opt '-passes=sroa<preserve-cfg>' -S %s
; difftest: {"format": 1, "target": "sroa", "settings": {"mode": "preserve-cfg"}, "verdict": "crash", "blame": "llvm", "signature": "assertion in AllocaSliceRewriter::visitMemSetInst: AT: Unexpected link to non-const GEP", "llvm": "22.1.0"}

target datalayout = "e-p:64:64:64:32-f16:8:16-n8:16-ni:1:2"
@g5 = addrspace(1) global [2 x i8] c"\92E", align 1
@g39 = constant [64 x i8] c"\00\0C\82\EC\00Fi\D8\FF\D33\01\020\80\BC\80\7F\80\FF\AB\F1m\02\01\9C\7F\EE\809\87\FF\80S\80\7F\01;\B5r\FF\7FK\7Fcj\00\9F\DE\80\7F,\02\7F\80\00\BE\88pH\FF\7FM?", align 1
declare void @llvm.memcpy.p0.p1.i64(ptr, ptr addrspace(1), i64, i1)
declare void @sink.i1(i1)
declare void @llvm.memset.p0.i32(ptr, i8, i32, i1)
declare void @sink.v4p1(<4 x ptr addrspace(1)>)
declare void @sink.a3v4p1([3 x <4 x ptr addrspace(1)>])
declare void @llvm.memset.p1.i64(ptr addrspace(1), i8, i64, i1)
declare void @llvm.memcpy.p2.p1.i64(ptr addrspace(2), ptr addrspace(1), i64, i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @sink.i8(i8)
declare void @sink.i512(i512)
declare void @llvm.memcpy.p2.p0.i64(ptr addrspace(2), ptr, i64, i1)
declare void @sink.v8i1(<8 x i1>)
define i1 @f(i64 noundef %n7, i1 noundef %a9, i1 noundef %c11, i32 noundef %n19, i8 noundef %a21, ptr addrspace(1) noundef %a31, ptr addrspace(1) noundef align 4 %p35, ptr addrspace(2) noundef align 1 dereferenceable(96) %p36, i64 noundef %n40, i32 noundef %a42, i32 noundef %n44) !dbg !4 {
entry:
  %slot1 = alloca <4 x i1>, align 1, !DIAssignID !10
  #dbg_assign(i1 poison, !9, !DIExpression(DW_OP_LLVM_fragment, 32, 8), !10, ptr %slot1, !DIExpression(), !5)
  %slot3 = alloca { i1, i1 }, align 1, !DIAssignID !13
  #dbg_assign(i1 poison, !12, !DIExpression(DW_OP_LLVM_fragment, 16, 16), !13, ptr %slot3, !DIExpression(), !5)
  %slot17 = alloca [3 x <4 x ptr addrspace(1)>], align 1, !DIAssignID !18
  #dbg_assign(i1 poison, !17, !DIExpression(), !18, ptr %slot17, !DIExpression(), !5)
  %slot26 = alloca <4 x ptr addrspace(1)>, align 1, !DIAssignID !23
  #dbg_assign(i1 poison, !22, !DIExpression(DW_OP_LLVM_fragment, 24, 256), !23, ptr %slot26, !DIExpression(), !5)
  %slot29 = alloca { i1, ptr addrspace(1), ptr addrspace(2), { <1 x i1>, i1, i1, <3 x ptr addrspace(2)> } }, align 2, addrspace(1), !DIAssignID !27
  #dbg_assign(i1 poison, !26, !DIExpression(DW_OP_LLVM_fragment, 32, 768), !27, ptr addrspace(1) %slot29, !DIExpression(), !5)
  %slot37 = alloca { i1, i1, <3 x ptr addrspace(1)> }, align 32, !DIAssignID !33
  #dbg_assign(i1 poison, !32, !DIExpression(DW_OP_LLVM_fragment, 32, 512), !33, ptr %slot37, !DIExpression(), !5)
  %slot50 = alloca i1, align 1, addrspace(2)
  %at6 = getelementptr i8, ptr addrspace(1) @g5, i64 0, !dbg !5
  %n8 = urem i64 %n7, 3, !dbg !5
  call void @llvm.memcpy.p0.p1.i64(ptr align 1 %slot3, ptr addrspace(1) align 1 %at6, i64 %n8, i1 false), !DIAssignID !14, !dbg !5
  #dbg_assign(i1 poison, !12, !DIExpression(DW_OP_LLVM_fragment, 16, 16), !14, ptr %slot3, !DIExpression(), !5)
  store i1 %a9, ptr %slot3, align 1, !DIAssignID !15, !dbg !5
  #dbg_assign(i1 %a9, !12, !DIExpression(DW_OP_LLVM_fragment, 16, 8), !15, ptr %slot3, !DIExpression(), !5)
  br i1 %c11, label %else13, label %join10, !dbg !5
else13:
  br label %join10, !dbg !5
join10:
  %phi14 = phi i1 [ %a9, %entry ], [ true, %else13 ], !dbg !5
  %v15 = load i1, ptr %slot3, align 1, !dbg !5
  call void @sink.i1(i1 %v15), !dbg !5
  %v16 = load i1, ptr %slot3, align 1, !dbg !5
  call void @sink.i1(i1 %v16), !dbg !5
  %n20 = urem i32 %n19, 97, !dbg !5
  call void @llvm.memset.p0.i32(ptr align 1 %slot17, i8 %a21, i32 %n20, i1 false), !DIAssignID !19, !dbg !5
  #dbg_assign(i1 poison, !17, !DIExpression(), !19, ptr %slot17, !DIExpression(), !5)
  %at22 = getelementptr [3 x <4 x ptr addrspace(1)>], ptr %slot17, i64 0, i64 2, !dbg !5
  %v23 = load <4 x ptr addrspace(1)>, ptr %at22, align 1, !dbg !5
  call void @sink.v4p1(<4 x ptr addrspace(1)> %v23), !dbg !5
  %v24 = load [3 x <4 x ptr addrspace(1)>], ptr %slot17, align 1, !dbg !5
  store [3 x <4 x ptr addrspace(1)>] %v24, ptr %slot17, align 1, !DIAssignID !20, !dbg !5
  #dbg_assign([3 x <4 x ptr addrspace(1)>] %v24, !17, !DIExpression(), !20, ptr %slot17, !DIExpression(), !5)
  %v25 = load [3 x <4 x ptr addrspace(1)>], ptr %slot17, align 1, !dbg !5
  call void @sink.a3v4p1([3 x <4 x ptr addrspace(1)>] %v25), !dbg !5
  store <4 x ptr addrspace(1)> %v23, ptr %slot26, align 1, !DIAssignID !24, !dbg !5
  #dbg_assign(<4 x ptr addrspace(1)> %v23, !22, !DIExpression(DW_OP_LLVM_fragment, 24, 256), !24, ptr %slot26, !DIExpression(), !5)
  %v28 = load <4 x ptr addrspace(1)>, ptr %slot26, align 1, !dbg !5
  call void @sink.v4p1(<4 x ptr addrspace(1)> %v28), !dbg !5
  %at32 = getelementptr inbounds ptr addrspace(1), ptr addrspace(1) %slot29, i64 1, !dbg !5
  store ptr addrspace(1) %a31, ptr addrspace(1) %at32, align 1, !DIAssignID !28, !dbg !5
  #dbg_assign(ptr addrspace(1) %a31, !26, !DIExpression(DW_OP_LLVM_fragment, 96, 64), !28, ptr addrspace(1) %at32, !DIExpression(), !5)
  call void @llvm.memset.p1.i64(ptr addrspace(1) %slot29, i8 %a21, i64 96, i1 false), !DIAssignID !29, !dbg !5
  #dbg_assign(i1 poison, !26, !DIExpression(DW_OP_LLVM_fragment, 32, 768), !29, ptr addrspace(1) %slot29, !DIExpression(), !5)
  %v33 = load i64, ptr addrspace(1) %slot29, align 2, !dbg !5
  %at34 = getelementptr inbounds { i1, ptr addrspace(1), ptr addrspace(2), { <1 x i1>, i1, i1, <3 x ptr addrspace(2)> } }, ptr addrspace(1) %slot29, i64 0, i32 1, !dbg !5
  store i64 %v33, ptr addrspace(1) %at34, align 2, !DIAssignID !30, !dbg !5
  #dbg_assign(i64 %v33, !26, !DIExpression(DW_OP_LLVM_fragment, 96, 64), !30, ptr addrspace(1) %at34, !DIExpression(), !5)
  store i64 %v33, ptr addrspace(1) %p35, align 4, !dbg !5
  call void @llvm.memcpy.p2.p1.i64(ptr addrspace(2) %p36, ptr addrspace(1) align 2 %slot29, i64 96, i1 false), !dbg !5
  %n41 = urem i64 %n40, 65, !dbg !5
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %slot37, ptr align 1 @g39, i64 %n41, i1 false), !DIAssignID !34, !dbg !5
  #dbg_assign(i1 poison, !32, !DIExpression(DW_OP_LLVM_fragment, 32, 512), !34, ptr %slot37, !DIExpression(), !5)
  %at43 = getelementptr inbounds i8, ptr %slot37, i64 29, !dbg !5
  store i32 %a42, ptr %at43, align 1, !DIAssignID !35, !dbg !5
  #dbg_assign(i32 %a42, !32, !DIExpression(DW_OP_LLVM_fragment, 264, 32), !35, ptr %at43, !DIExpression(), !5)
  %n45 = urem i32 %n44, 2, !dbg !5
  call void @llvm.memset.p0.i32(ptr align 1 %slot1, i8 -128, i32 %n45, i1 false), !DIAssignID !36, !dbg !5
  #dbg_assign(i1 poison, !9, !DIExpression(DW_OP_LLVM_fragment, 32, 8), !36, ptr %slot1, !DIExpression(), !5)
  %at46 = getelementptr { i1, i1, <3 x ptr addrspace(1)> }, ptr %slot37, i64 0, i32 1, !dbg !5
  %at47 = getelementptr inbounds i8, ptr %at46, i64 26, !dbg !5
  %v48 = load i8, ptr %at47, align 1, !dbg !5
  call void @sink.i8(i8 %v48), !dbg !5
  %v49 = load i512, ptr %slot37, align 32, !dbg !5
  call void @sink.i512(i512 %v49), !dbg !5
  store i1 %v15, ptr addrspace(2) %slot50, align 1, !dbg !5
  call void @llvm.memcpy.p2.p0.i64(ptr addrspace(2) %slot50, ptr align 1 %slot1, i64 1, i1 false), !dbg !5
  %v51 = load i1, ptr addrspace(2) %slot50, align 1, !dbg !5
  call void @sink.i1(i1 %v51), !dbg !5
  %v52 = load <8 x i1>, ptr %slot1, align 1, !dbg !5
  call void @sink.v8i1(<8 x i1> %v52), !dbg !5
  ret i1 %v51, !dbg !5
}
!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!6, !7}
!0 = !DIFile(filename: "case.c", directory: "")
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !0, emissionKind: FullDebug)
!2 = !{}
!3 = !DISubroutineType(types: !2)
!4 = distinct !DISubprogram(name: "f", file: !0, type: !3, spFlags: DISPFlagDefinition, unit: !1)
!5 = !DILocation(line: 1, scope: !4)
!6 = !{i32 2, !"Debug Info Version", i32 3}
!7 = !{i32 7, !"debug-info-assignment-tracking", i1 true}
!8 = !DIBasicType(name: "t", size: 56, encoding: DW_ATE_unsigned)
!9 = !DILocalVariable(name: "x2", scope: !4, type: !8)
!10 = distinct !DIAssignID()
!11 = !DIBasicType(name: "t", size: 48, encoding: DW_ATE_unsigned)
!12 = !DILocalVariable(name: "x4", scope: !4, type: !11)
!13 = distinct !DIAssignID()
!14 = distinct !DIAssignID()
!15 = distinct !DIAssignID()
!16 = !DIBasicType(name: "t", size: 768, encoding: DW_ATE_unsigned)
!17 = !DILocalVariable(name: "x18", scope: !4, type: !16)
!18 = distinct !DIAssignID()
!19 = distinct !DIAssignID()
!20 = distinct !DIAssignID()
!21 = !DIBasicType(name: "t", size: 296, encoding: DW_ATE_unsigned)
!22 = !DILocalVariable(name: "x27", scope: !4, type: !21)
!23 = distinct !DIAssignID()
!24 = distinct !DIAssignID()
!25 = !DIBasicType(name: "t", size: 824, encoding: DW_ATE_unsigned)
!26 = !DILocalVariable(name: "x30", scope: !4, type: !25)
!27 = distinct !DIAssignID()
!28 = distinct !DIAssignID()
!29 = distinct !DIAssignID()
!30 = distinct !DIAssignID()
!31 = !DIBasicType(name: "t", size: 544, encoding: DW_ATE_unsigned)
!32 = !DILocalVariable(name: "x38", scope: !4, type: !31)
!33 = distinct !DIAssignID()
!34 = distinct !DIAssignID()
!35 = distinct !DIAssignID()
!36 = distinct !DIAssignID()
