"""The C library's functions on strings and runs of bytes."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import count, islice
from typing import Final

from difftest.ir.calls import CallBase
from difftest.ir.instructions import Compare
from difftest.ir.types import I8
from difftest.semantics.concrete import accesses
from difftest.semantics.concrete.machine import Intrinsic, Machine
from difftest.semantics.concrete.pointers import locate
from difftest.semantics.concrete.values import (
    NOT_ZERO,
    NULL,
    POISON,
    Datum,
    Pointer,
    Settled,
    Undecided,
)

_FAR: Final = 1 << 62


def _at(pointer: Pointer, distance: int) -> Pointer:
    return pointer._replace(offset=pointer.offset + distance)


def _number(machine: Machine, value: Datum) -> int:
    machine.require_defined(value, "an argument of a library function")
    return int(value)


def _bytes(machine: Machine, call: CallBase, pointer: Datum) -> Iterator[Datum]:
    machine.require_defined(pointer, "an address")
    for index in count():
        machine.memory.spend(200)
        yield accesses.fetch(machine, call, _at(pointer, index), machine.shapes[I8])


def _characters(machine: Machine, call: CallBase, pointer: Datum, limit: int = _FAR) -> Iterator[int]:
    """With the zero that ends them."""
    for byte in islice(_bytes(machine, call, pointer), min(limit, _FAR)):
        yield _number(machine, byte)
        if not byte:
            return


def text(machine: Machine, call: CallBase, pointer: Datum, limit: int = _FAR) -> bytes:
    return bytes(_characters(machine, call, pointer, limit)).rstrip(b"\0")


def _limit(machine: Machine, arguments: list[Datum], index: int) -> int:
    return _number(machine, arguments[index]) if index < len(arguments) else _FAR


def _order(machine: Machine, call: CallBase, first: int, second: int) -> Datum:
    """Only the sign of the result is specified, and of bcmp's only that it is not zero."""
    mask, is_signed = machine.shapes[call.type].mask, call.callee_name != "bcmp"
    is_only_tested = all(
        isinstance(user, Compare)
        and user.predicate[0] != "u"
        and any(getattr(x, "is_zero", False) for x in user.operands)
        and (is_signed or user.predicate in ("eq", "ne"))
        for user in call.users
    )
    if not machine.is_source or is_only_tested:
        return mask if first < second else 1
    unknown = mask >> is_signed
    return Settled((mask ^ unknown) * (first < second), unknown, among=NOT_ZERO)


def _compare_memory(machine: Machine, call: CallBase, arguments: list[Datum]) -> Datum:
    if not (size := _number(machine, arguments[2])):
        return 0
    sides = [
        _bytes(machine, call, locate(machine, pointer, size, 1, "load", call)) for pointer in arguments[:2]
    ]
    pairs = list(islice(zip(*sides, strict=True), size))
    if any(byte.__class__ is not int for pair in pairs for byte in pair):
        if machine.is_source:
            machine.frailty = "memcmp of bytes that are undef or poison, on which its expansion may branch"
            return POISON
        pairs = [(machine.pick(first), machine.pick(second)) for first, second in pairs]
    return next((_order(machine, call, *pair) for pair in pairs if pair[0] != pair[1]), 0)


def _compare_strings(machine: Machine, call: CallBase, arguments: list[Datum]) -> Datum:
    sides = (_characters(machine, call, pointer, _limit(machine, arguments, 2)) for pointer in arguments[:2])
    return next((_order(machine, call, *pair) for pair in zip(*sides, strict=False) if pair[0] != pair[1]), 0)


def _find_byte(direction: int, machine: Machine, call: CallBase, arguments: list[Datum]) -> Datum:
    """memchr and memrchr."""
    pointer, wanted, size = (
        arguments[0],
        _number(machine, arguments[1]) & 0xFF,
        _number(machine, arguments[2]),
    )
    if size and direction < 0:
        locate(machine, pointer, size, 1, "load", call)
    for index in range(min(size, _FAR))[::direction]:
        machine.require_defined(pointer, "an address")
        if _number(machine, next(_bytes(machine, call, _at(pointer, index)))) == wanted:
            return _at(pointer, index)
    return NULL


def _search(how: str, machine: Machine, call: CallBase, arguments: list[Datum]) -> Datum:
    pointer, other = arguments
    string = text(machine, call, pointer)
    if how in ("strchr", "strrchr"):
        index = (bytes.find if how == "strchr" else bytes.rfind)(
            string + b"\0", _number(machine, other) & 0xFF
        )
    elif how == "strstr":
        index = string.find(text(machine, call, other))
    else:
        listed = text(machine, call, other)
        index = next(
            (n for n, byte in enumerate(string) if (byte in listed) != (how == "strspn")), len(string)
        )
        if how != "strpbrk":
            return index
        index = -1 if index == len(string) else index
    return NULL if index < 0 else _at(pointer, index)


def put(machine: Machine, call: CallBase, pointer: Datum, data: bytes) -> None:
    if data:
        place = locate(machine, pointer, len(data), 1, "store", call)
        accesses.write(machine, call, place, len(data), machine.memory.literal(data))


def _copy_string(how: str, machine: Machine, call: CallBase, arguments: list[Datum]) -> Datum:
    into, origin, limit = arguments[0], arguments[1], _limit(machine, arguments, 2)
    machine.require_defined(into, "an address")
    string = text(machine, call, origin, limit)
    start = len(text(machine, call, into)) if "cat" in how else 0
    if "ncpy" in how and limit > 1 << 16:
        raise Undecided("a very large object")
    data = string.ljust(limit, b"\0") if "ncpy" in how else string + b"\0"
    if (
        data
        and into.block is origin.block
        and -start - len(data) < into.offset - origin.offset <= len(string)
    ):
        raise Undecided("a string is copied over itself")
    put(machine, call, _at(into, start), data)
    return _at(into, len(string)) if how.startswith("stp") else into


def _copy(returns_end: bool, machine: Machine, call: CallBase, arguments: list[Datum]) -> Datum:
    accesses.copy(machine, call, arguments)
    return (
        _at(arguments[0], arguments[2]) if returns_end and arguments[0].__class__ is Pointer else arguments[0]
    )


def _fill(machine: Machine, call: CallBase, arguments: list[Datum]) -> Datum:
    accesses.fill(machine, call, arguments)
    return arguments[0]


def _length(machine: Machine, call: CallBase, arguments: list[Datum]) -> Datum:
    return (
        len(text(machine, call, arguments[0], _limit(machine, arguments, 1))) & machine.shapes[call.type].mask
    )


FUNCTIONS: Final[dict[str, tuple[str, Intrinsic]]] = {
    "strlen": ("i:p", _length),
    "strnlen": ("i:pi", _length),
    "strcmp": ("i:pp", _compare_strings),
    "strncmp": ("i:ppi", _compare_strings),
    **dict.fromkeys(("memcmp", "bcmp"), ("i:ppi", _compare_memory)),
    "memchr": ("p:pii", partial(_find_byte, 1)),
    "memrchr": ("p:pii", partial(_find_byte, -1)),
    **{name: ("p:pi", partial(_search, name)) for name in ("strchr", "strrchr")},
    **{name: ("p:pp", partial(_search, name)) for name in ("strstr", "strpbrk")},
    **{name: ("i:pp", partial(_search, name)) for name in ("strspn", "strcspn")},
    **{name: ("p:pp", partial(_copy_string, name)) for name in ("strcpy", "stpcpy", "strcat")},
    **{name: ("p:ppi", partial(_copy_string, name)) for name in ("strncpy", "stpncpy", "strncat")},
    **{name: ("p:ppi", partial(_copy, name == "mempcpy")) for name in ("memcpy", "memmove", "mempcpy")},
    "memset": ("p:pii", _fill),
    "bcopy": ("v:ppi", lambda machine, call, x: accesses.copy(machine, call, [x[1], x[0], x[2]])),
    "bzero": ("v:pi", lambda machine, call, x: accesses.fill(machine, call, [x[0], 0, x[1]])),
}
"""Each with its type: the kind of its result, then those of its parameters."""
