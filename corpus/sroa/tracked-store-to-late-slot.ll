; RUN: opt -passes=sroa -S %s
; difftest: {"format": 1, "target": "sroa", "settings": {"mode": "modify-cfg"}, "verdict": "crash", "blame": "llvm", "signature": "assertion in migrateDebugInfo: OldAlloca->isStaticAlloca()", "llvm": "22.1.0", "status": "open", "note": "An alloca outside the entry block is visited once its address is promoted, and moving its #dbg_assign assumes a static one."}

define void @f() {
entry:
  %holder = alloca ptr
  br label %next
next:
  %late = alloca i8
  store i8 0, ptr %late, !DIAssignID !0
    #dbg_assign(i8 0, !1, !DIExpression(), !0, ptr %late, !DIExpression(), !2)
  store ptr %late, ptr %holder
  ret void
}

!llvm.dbg.cu = !{!3}
!llvm.module.flags = !{!4}

!0 = distinct !DIAssignID()
!1 = !DILocalVariable(name: "x", scope: !5)
!2 = !DILocation(scope: !5)
!3 = distinct !DICompileUnit(language: DW_LANG_C99, file: !6)
!4 = !{i32 2, !"Debug Info Version", i32 3}
!5 = distinct !DISubprogram(spFlags: DISPFlagDefinition, unit: !3)
!6 = !DIFile(filename: "case.c", directory: "")
