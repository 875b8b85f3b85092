"""The arguments of attributes: from the numbers that bitcode packs them in to their spelling in text."""

from collections import deque
from collections.abc import Callable

from difftest.ir.bitcode.numbering import MEMORY_VERSION_SHIFT
from difftest.ir.limits import MAX_ALIGNMENT, MAX_INTEGER_BITS
from difftest.models.bitcode.bitstream import MASK32, signed, wide
from difftest.models.bitcode.errors import require

MAX_DECIMAL_BITS = 8192

_ACCESSES = ("none", "read", "write", "readwrite")
_LOCATIONS = {"argmem": 0, "inaccessiblemem": 2, "errnomem": 4, "target_mem0": 8, "target_mem1": 10}
_OTHER_MEMORY = 6
# Each table names sets of bits, the larger sets first.
_CAPTURES = {3: "address", 1: "address_is_null", 12: "provenance", 4: "read_provenance"}
_ALLOCATION_KINDS = {1: "alloc", 2: "realloc", 4: "free", 8: "uninitialized", 16: "zeroed", 32: "aligned"}
_FLOAT_CLASSES = {
    0x3FF: "all", 0x003: "nan", 0x001: "snan", 0x002: "qnan", 0x204: "inf", 0x004: "ninf", 0x200: "pinf",
    0x060: "zero", 0x020: "nzero", 0x040: "pzero", 0x090: "sub", 0x010: "nsub", 0x080: "psub",
    0x108: "norm", 0x008: "nnorm", 0x100: "pnorm",
}  # fmt: skip


def _words(names: dict[int, str], bits: int) -> list[str]:
    words = []
    for mask, name in names.items():
        if bits & mask == mask:
            words.append(name)
            bits &= ~mask
    return words


def memory_effects(effects: int) -> str:
    default = effects >> _OTHER_MEMORY & 3
    accesses = {name: effects >> shift & 3 for name, shift in _LOCATIONS.items()}
    exceptions = [f"{name}: {_ACCESSES[access]}" for name, access in accesses.items() if access != default]
    return ", ".join([_ACCESSES[default], *exceptions] if default or not exceptions else exceptions)


def _memory(packed: int, is_lossless: bool = False) -> str:
    if not packed >> MEMORY_VERSION_SHIFT:
        other = packed >> 4 & 3  # errno and target memory were still part of it
        packed = packed & 0x3F | other << _OTHER_MEMORY
        if is_lossless:
            packed |= other << _LOCATIONS["target_mem0"] | other << _LOCATIONS["target_mem1"]
    return memory_effects(packed)


def _captures(packed: int) -> str:
    other, returned = (", ".join(_words(_CAPTURES, bits)) or "none" for bits in (packed >> 4, packed))
    if other == returned:
        return other
    return f"ret: {returned}" if other == "none" else f"{other}, ret: {returned}"


def _alignment(number: int) -> int:
    if number != MAX_ALIGNMENT:  # which LLVM 22 writes, but loses by reading only 32 bits
        number &= MASK32
    require(number & number - 1 == 0, "bad alignment")
    return number


def _allocation_size(packed: int) -> str:
    return f"{packed >> 32}" if packed & MASK32 == MASK32 else f"{packed >> 32},{packed & MASK32}"


# A result of 0 or "" means that the attribute is absent; None, that it has no argument.
INTEGER_ARGUMENTS: dict[str, Callable[[int], int | str | None]] = {
    "align": _alignment,
    "alignstack": _alignment,
    "dereferenceable": int,
    "dereferenceable_or_null": int,
    "allocsize": _allocation_size,
    "allockind": lambda bits: f'"{",".join(_words(_ALLOCATION_KINDS, bits))}"',
    "vscale_range": lambda packed: f"{packed >> 32},{packed & MASK32}" if packed else "",
    "uwtable": lambda kind: {0: "", 1: "sync"}.get(kind & MASK32),
    "memory": _memory,
    "captures": _captures,
    "nofpclass": lambda bits: " ".join(_words(_FLOAT_CLASSES, bits)),
}
LOSSLESS_ARGUMENTS = INTEGER_ARGUMENTS | {"memory": lambda packed: _memory(packed, is_lossless=True)}


def read_range(operands: deque[int], bits: int) -> tuple[int, int]:
    """The signed ends of a half-open range of integers."""
    require(0 < bits <= MAX_INTEGER_BITS, "bad width of a range")
    if bits <= 64:
        ends = [signed(operands.popleft()), signed(operands.popleft())]
    else:
        sizes = operands.popleft()
        ends = [wide([operands.popleft() for _ in range(size)]) for size in (sizes & MASK32, sizes >> 32)]
    return printable(as_signed(ends[0], bits)), printable(as_signed(ends[1], bits))


def printable(number: int) -> int:
    """Python will not spell much longer numbers in decimal."""
    require(number.bit_length() <= MAX_DECIMAL_BITS, f"a number has over {MAX_DECIMAL_BITS} significant bits")
    return number


def as_signed(number: int, bits: int) -> int:
    """The low bits of a number, read as two's complement."""
    if number.bit_length() < bits:
        return number
    half = 1 << bits - 1
    return (number + half) % (2 * half) - half
