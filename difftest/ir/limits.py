"""The limits past which input is refused."""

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
