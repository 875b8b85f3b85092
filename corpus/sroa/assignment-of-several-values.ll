; difftest: {"format": 1, "target": "sroa", "settings": {"mode": "modify-cfg"}, "status": "fixed", "note": "The model kept all of a #dbg_assign's values where LLVM builds a new record from the first."}

define void @f() {
entry:
  %v1 = alloca i8, !DIAssignID !0
    #dbg_assign(i1 poison, !1, !DIExpression(DW_OP_LLVM_fragment, 32, 16), !0, ptr %v1, !DIExpression(), !2)
  br label %bb1

bb1:
  store i8 0, ptr %v1, !DIAssignID !3
    #dbg_assign(!DIArgList(half 0xH86FE, i8 0), !1, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_or, DW_OP_stack_value, DW_OP_LLVM_fragment, 32, 16), !3, ptr %v1, !DIExpression(), !2)
  ret void
}

!llvm.dbg.cu = !{!4}
!llvm.module.flags = !{!5}

!7 = !DIFile(filename: "case.c", directory: "")
!0 = distinct !DIAssignID()
!1 = !DILocalVariable(scope: !6)
!2 = !DILocation(scope: !6)
!3 = distinct !DIAssignID()
!4 = distinct !DICompileUnit(language: DW_LANG_C99, file: !7)
!5 = !{i32 2, !"Debug Info Version", i32 3}
!6 = distinct !DISubprogram(spFlags: DISPFlagDefinition, unit: !4)
