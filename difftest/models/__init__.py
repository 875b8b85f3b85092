"""Pure-Python reimplementations of parts of LLVM. They import only the IR and never see LLVM."""
