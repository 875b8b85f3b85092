"""What each pointer points to, as LLVM's SPIR-V back end deduces it.

LLVM's pointers are opaque (`ptr`) and SPIR-V's are typed, so the back end's emit-intrinsics pass guesses a
pointee for each, and inserts a cast wherever a use wants another. The guess is not the solution of a set
of constraints: it is whatever a fixed sequence of greedy walks leaves behind, so the order of functions,
instructions and uses all show in it. `deduction` is that sequence, and the place to start reading.
"""

from difftest.models.spirv.deduction import Deduction, allows_function_pointers, deduce
from difftest.models.spirv.rules import Decision, Rule

__all__ = ["Decision", "Deduction", "Rule", "allows_function_pointers", "deduce"]
