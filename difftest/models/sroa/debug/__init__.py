"""Keeping debug information true while variables move from memory into SSA values.

`#dbg_declare` says that a source variable lives at an address. When SROA splits that memory, each piece gets
a declare for its *fragment* of the variable, and when mem2reg removes it, each store becomes a `#dbg_value`.
Optimised builds use `#dbg_assign` instead, which is tied to one store by a shared `!DIAssignID`.
"""
