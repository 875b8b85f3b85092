; RUN: opt -passes=sroa -S %s
; difftest: {"format": 1, "target": "sroa", "settings": {"mode": "modify-cfg"}, "verdict": "crash", "blame": "llvm", "signature": "assertion in PhiHasDebugValue: is_contained(DVR->location_ops(), APN)", "llvm": "22.1.0", "status": "open", "note": "Promotion takes every debug record that mentions a new phi to have it as its value, but a #dbg_assign may have it as its address."}

define void @f(i1 %c, ptr %p) {
entry:
  %slot = alloca ptr, !DIAssignID !0
    #dbg_assign(i1 poison, !1, !DIExpression(), !0, ptr %slot, !DIExpression(), !2)
  br i1 %c, label %set, label %get
set:
  store ptr %p, ptr %slot
  br label %get
get:
  %v = load ptr, ptr %slot
  store i8 0, ptr %v, !DIAssignID !7
    #dbg_assign(i8 0, !1, !DIExpression(), !7, ptr %v, !DIExpression(), !2)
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
!7 = distinct !DIAssignID()
