"""SPIR-V, read and lifted to the IR so that the referee can run it. This package imports only the IR.

grammar, reader     opcodes as data; bytes to instructions
rules               the pointer typing rules
lifter              a module, by way of `types`, `symbols`, `bodies`, `memory` and `arithmetic`
library             what built-in functions do, for an output and an input alike
builtins            an input's calls to them
pairing             an input and its output, made comparable
guarantees          atomicity, `volatile` and barriers, which one invocation cannot show
"""
