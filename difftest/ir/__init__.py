"""LLVM IR in pure Python: the data model, a parser and a printer.

Import classes from the module that defines them, such as `difftest.ir.instructions`.
"""

from difftest.ir.errors import InputError, ParseError
from difftest.ir.module import Module
from difftest.ir.parser import parse_module
from difftest.ir.printer import print_module

__all__ = ["InputError", "Module", "ParseError", "parse_module", "print_module"]
