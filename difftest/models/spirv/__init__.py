"""What each pointer points to, as LLVM's SPIR-V back end deduces it.

LLVM's pointers are opaque (`ptr`) and SPIR-V's are typed, so the back end's emit-intrinsics pass guesses a
pointee for each, and inserts a cast wherever a use wants another. The guess is not the solution of a set
of constraints: it is whatever a fixed sequence of greedy walks leaves behind, so the order of functions,
instructions and uses all show in it. `deduction` is that sequence, and the place to start reading.

LLVM's oddities are kept, since they decide the answers:

- `cmpxchg` on `i32` gives its address the pointee `{ i32, i1 }`.
- Storing a constant struct or array gives the address the pointee `i32`.
- Storing a computed struct takes the operands of the instruction that made it for its fields.
- A call that only takes a function's address counts as a call site, so a parameter can get a function's type.
- One slot holds both a function's own type and the pointee of its result.
- A pointer `bitcast` is deleted and leaves its type on its source. A parameter is declared with the last one.
"""

from difftest.models.spirv.deduction import Deduction, allows_function_pointers, deduce
from difftest.models.spirv.rules import Decision, Rule

__all__ = ["Decision", "Deduction", "Rule", "allows_function_pointers", "deduce"]
