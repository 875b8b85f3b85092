"""LLVM IR in pure Python: the data model, a parser and a printer.

Import classes from the module that defines them, such as `difftest.ir.instructions`.
"""
