"""Checks type-based alias analysis tags. If one is invalid, LLVM's reader drops them all.

A tag names a base type, an accessed type and an offset. Following the offset down from the base type,
field by field, must lead through the accessed type. A type is a node: a scalar has a name and a parent, a
struct a name and then a type and an offset for each field. The newer format adds sizes.
"""

from difftest.ir.instructions import Instruction
from difftest.ir.limits import MAX_NESTING
from difftest.ir.metadata import MDNode, MDString, Metadata
from difftest.models.bitcode.errors import require
from difftest.models.bitcode.upgrade.nodes import are_equal, members, number_of, value_of

_TOO_DEEP = f"the types of an alias tag are nested over {MAX_NESTING} deep"
_ACCESSES = ("load", "store", "call", "va_arg", "atomicrmw", "cmpxchg")


class TagChecker:
    def __init__(self) -> None:
        self._verdicts: dict[Metadata, bool] = {}

    def is_valid(self, instruction: Instruction, tag: Metadata) -> bool:
        if tag not in self._verdicts:
            self._verdicts[tag] = _is_valid_tag(members(tag))
        return self._verdicts[tag] and instruction.opcode in _ACCESSES


def _is_valid_tag(parts: list[Metadata | None]) -> bool:
    if len(parts) < 3 or not isinstance(parts[0], MDNode) or not isinstance(parts[1], MDNode):
        return False
    is_sized = len(members(parts[1])) >= 3 and isinstance(members(parts[1])[0], MDNode)
    numbers = [number_of(part) for part in parts[2:]]
    immutable = numbers[1 + is_sized :]
    if None in numbers or len(numbers) <= is_sized or immutable not in ([], [0], [1]):
        return False
    return (is_sized or _is_scalar(parts[1])) and _reaches(parts[0], parts[1], parts[2], is_sized)


def _is_scalar(type: Metadata | None) -> bool:
    seen = set()
    while type not in seen:
        seen.add(type)
        require(len(seen) <= MAX_NESTING, _TOO_DEEP)
        parts = members(type)
        if len(parts) not in (2, 3) or not isinstance(parts[0], MDString) or not isinstance(parts[1], MDNode):
            return False
        if len(parts) == 3 and number_of(parts[2]) != 0:
            return False
        type = parts[1]
        if len(members(type)) < 2:
            return True
    return False


def _reaches(type: Metadata | None, accessed: Metadata, start: Metadata | None, is_sized: bool) -> bool:
    offset, seen, has_reached = number_of(start) or 0, set(), False
    while len(parts := members(type)) >= 2:
        is_accessed = are_equal(type, accessed)
        fields = _fields(parts, is_sized) if len(parts) > 2 else [] if _is_scalar(type) else None
        if fields is None or type in seen or (offset and (is_accessed or _is_scalar(type))):
            return False
        if any(_type_of(at) is not _type_of(start) for _, at in fields):
            return False
        if is_sized and is_accessed:
            return True
        has_reached |= is_accessed
        seen.add(type)
        require(len(seen) <= MAX_NESTING, _TOO_DEEP)
        passed = [(field, number_of(at) or 0) for field, at in fields if (number_of(at) or 0) <= offset]
        if fields and not passed:
            return False
        type, at = passed[-1] if passed else (parts[0 if is_sized and len(parts) > 2 else 1], 0)
        offset -= at
    return has_reached


def _type_of(number: Metadata | None) -> object:
    value = value_of(number)
    return value and value.type


def _fields(
    parts: list[Metadata | None], is_sized: bool
) -> list[tuple[Metadata | None, Metadata | None]] | None:
    """The type and offset of each field, or None if the node is no well-formed struct."""
    first, step = (3, 3) if is_sized else (1, 2)
    has_head = value_of(parts[1]) is not None if is_sized else isinstance(parts[0], MDString)
    if not has_head or (len(parts) - first) % step:
        return None
    types, offsets = parts[first::step], parts[first + 1 :: step]
    numbers = [number for number in map(number_of, offsets) if number is not None]
    if len(numbers) < len(offsets) or numbers != sorted(numbers):
        return None
    if not all(isinstance(type, MDNode) for type in types) or (
        is_sized and not all(map(value_of, parts[5::3]))
    ):
        return None
    return list(zip(types, offsets, strict=True))
