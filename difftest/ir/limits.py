"""The limits past which input is refused, and what Python needs in order to work up to them."""

import gc
import sys

MAX_INPUT_BYTES = 1 << 30
"""Size of one file."""

MAX_NESTING = 200
"""Depth of types, constants and inline metadata. Code may recurse over these, and over nothing else."""

MAX_INTEGER_BITS = 1 << 23
"""Width of an integer type, as in LLVM."""

MAX_ADDRESS_SPACE = (1 << 24) - 1
"""As in LLVM."""

MAX_ALIGNMENT = 1 << 32
"""As in LLVM."""

# On import, so that a program which only calls `parse_module` also gets our error and not Python's.
sys.setrecursionlimit(max(sys.getrecursionlimit(), 25 * MAX_NESTING))


def collect_garbage_rarely() -> None:
    """A module is many small objects, made at once and none of them garbage."""
    gc.set_threshold(50_000, 20, 100)
