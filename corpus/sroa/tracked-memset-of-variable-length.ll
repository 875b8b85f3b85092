; RUN: opt -passes=sroa -S %s
; difftest: {"format": 1, "target": "sroa", "settings": {"mode": "modify-cfg"}, "verdict": "crash", "blame": "llvm", "signature": "assertion in AllocaSliceRewriter::visitMemSetInst: AT: Unexpected link to non-const GEP", "llvm": "22.1.0", "status": "open", "note": "The rewriter assumes that a memset of variable length is never linked to a #dbg_assign; the verifier allows it."}

define void @f(i64 %length) {
  %slot = alloca i8
  call void @llvm.memset.p0.i64(ptr %slot, i8 0, i64 %length, i1 false), !DIAssignID !0
    #dbg_assign(i1 poison, !1, !DIExpression(), !0, ptr %slot, !DIExpression(), !2)
  ret void
}

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

!llvm.dbg.cu = !{!3}
!llvm.module.flags = !{!4}

!0 = distinct !DIAssignID()
!1 = !DILocalVariable(name: "x", scope: !5)
!2 = !DILocation(scope: !5)
!3 = distinct !DICompileUnit(language: DW_LANG_C99, file: !6)
!4 = !{i32 2, !"Debug Info Version", i32 3}
!5 = distinct !DISubprogram(spFlags: DISPFlagDefinition, unit: !3)
!6 = !DIFile(filename: "case.c", directory: "")
