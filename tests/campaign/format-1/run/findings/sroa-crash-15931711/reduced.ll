; RUN: opt -passes=sroa -S %s
; difftest: {"format": 1, "target": "sroa", "settings": {"mode": "modify-cfg"}, "verdict": "crash", "blame": "llvm", "signature": "assertion in AllocaSliceRewriter::visitMemSetInst: AT: Unexpected link to non-const GEP", "llvm": "22.1.0"}

declare void @llvm.memset.p0.i8(ptr, i8, i8, i1)

define void @f(i8 %a) {
entry:
  %v1 = alloca i8
  call void @llvm.memset.p0.i8(ptr %v1, i8 0, i8 %a, i1 false), !DIAssignID !0
    #dbg_assign(i1 poison, !1, !DIExpression(DW_OP_LLVM_fragment, 32, 8), !0, ptr %v1, !DIExpression(), !2)
  ret void
}

!llvm.dbg.cu = !{!3}
!llvm.module.flags = !{!4}

!6 = !DIFile(filename: "case.c", directory: "")
!0 = distinct !DIAssignID()
!1 = !DILocalVariable(scope: !5)
!2 = !DILocation(scope: !5)
!3 = distinct !DICompileUnit(language: DW_LANG_C99, file: !6)
!4 = !{i32 2, !"Debug Info Version", i32 3}
!5 = distinct !DISubprogram(spFlags: DISPFlagDefinition, unit: !3)
