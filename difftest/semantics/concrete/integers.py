"""Integer arithmetic on well-defined operands, held unsigned. A result of None is poison."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Final, TypeAlias

from difftest.semantics.concrete.values import UndefinedBehaviour, signed

Flags: TypeAlias = frozenset[str]
Binary: TypeAlias = Callable[[int, int, int, Flags], int | None]
"""Takes the two operands, their width and the instruction's flags."""


def fits_signed(number: int, width: int) -> bool:
    return -(1 << width - 1) <= number < 1 << width - 1


def _wrapping(operation: Callable[[int, int], int]) -> Binary:
    def apply(left: int, right: int, width: int, flags: Flags) -> int | None:
        exact = operation(left, right)
        if flags:
            if "nuw" in flags and exact >> width:
                return None
            if "nsw" in flags and not fits_signed(
                operation(signed(left, width), signed(right, width)), width
            ):
                return None
        return exact & (1 << width) - 1

    return apply


def _division(is_signed: bool, wants_remainder: bool) -> Binary:
    def apply(left: int, right: int, width: int, flags: Flags) -> int | None:
        if not right:
            raise UndefinedBehaviour("division by zero")
        if is_signed:
            left, right = signed(left, width), signed(right, width)
        quotient = abs(left) // abs(right) * (-1 if (left < 0) != (right < 0) else 1)
        if is_signed and not fits_signed(quotient, width):
            raise UndefinedBehaviour("signed division overflows")
        remainder = left - quotient * right
        if remainder and "exact" in flags:
            return None
        return (remainder if wants_remainder else quotient) & (1 << width) - 1

    return apply


def _shl(value: int, places: int, width: int, flags: Flags) -> int | None:
    if places >= width or ("nuw" in flags and value << places >> width):
        return None
    if "nsw" in flags and not fits_signed(signed(value, width) << places, width):
        return None
    return value << places & (1 << width) - 1


def _lshr(value: int, places: int, width: int, flags: Flags) -> int | None:
    if places >= width or ("exact" in flags and value & (1 << places) - 1):
        return None
    return value >> places & (1 << width) - 1


BINARY: Final[dict[str, Binary]] = {
    "add": _wrapping(operator.add),
    "sub": _wrapping(operator.sub),
    "mul": _wrapping(operator.mul),
    "udiv": _division(is_signed=False, wants_remainder=False),
    "sdiv": _division(is_signed=True, wants_remainder=False),
    "urem": _division(is_signed=False, wants_remainder=True),
    "srem": _division(is_signed=True, wants_remainder=True),
    "shl": _shl,
    "lshr": _lshr,
    "ashr": lambda value, places, width, flags: _lshr(signed(value, width), places, width, flags),
    "and": lambda left, right, _width, _flags: left & right,
    "or": lambda left, right, _width, flags: None if flags and left & right else left | right,
    "xor": lambda left, right, _width, _flags: left ^ right,
}

ORDERS: Final[dict[str, Callable[[int, int], bool]]] = {
    name: getattr(operator, name) for name in ("eq", "ne", "gt", "ge", "lt", "le")
}


def compare(predicate: str, left: int, right: int, width: int, flags: Flags = frozenset()) -> int | None:
    if flags and (left ^ right) >> width - 1:  # samesign
        return None
    if predicate[0] == "s":
        top = 1 << width - 1
        left, right = left ^ top, right ^ top
    return 1 if ORDERS[predicate[-2:]](left, right) else 0


def resize(opcode: str, value: int, old_width: int, width: int, flags: Flags) -> int | None:
    """trunc, zext or sext."""
    if flags:
        if "nneg" in flags and value >> old_width - 1:
            return None
        if "nuw" in flags and value >> width:
            return None
        if "nsw" in flags and not fits_signed(signed(value, old_width), width):
            return None
    return (signed(value, old_width) if opcode == "sext" else value) & (1 << width) - 1


def clamp(number: int, width: int, is_signed: bool) -> int:
    low, high = (-(1 << width - 1), (1 << width - 1) - 1) if is_signed else (0, (1 << width) - 1)
    return max(low, min(number, high)) & (1 << width) - 1


def _saturating(operation: Callable[[int, int], int], is_signed: bool) -> Callable[..., int]:
    if is_signed:
        return lambda width, a, b: clamp(operation(signed(a, width), signed(b, width)), width, True)
    return lambda width, a, b: clamp(operation(a, b), width, False)


def _funnel(width: int, high: int, low: int, places: int) -> int:
    return (high << width | low) >> places & (1 << width) - 1


def _order(left: int, right: int) -> int:
    return (left > right) - (left < right)


INTRINSICS: Final[dict[str, Callable[..., int | None]]] = {
    "abs": lambda w, a, strict: None if strict and a == 1 << w - 1 else abs(signed(a, w)),
    "smax": lambda w, a, b: max(signed(a, w), signed(b, w)),
    "smin": lambda w, a, b: min(signed(a, w), signed(b, w)),
    "umax": lambda _, a, b: max(a, b),
    "umin": lambda _, a, b: min(a, b),
    "scmp": lambda w, a, b: _order(signed(a, w), signed(b, w)),
    "ucmp": lambda _, a, b: _order(a, b),
    "ctpop": lambda _, a: a.bit_count(),
    "ctlz": lambda w, a, strict: None if strict and not a else w - a.bit_length(),
    "cttz": lambda w, a, strict: (a & -a).bit_length() - 1 if a else None if strict else w,
    "bswap": lambda w, a: int.from_bytes(a.to_bytes(w // 8, "little"), "big"),
    "bitreverse": lambda w, a: int(f"{a:0{w}b}"[::-1], 2),
    "fshl": lambda w, a, b, places: _funnel(w, a, b, w - places % w),
    "fshr": lambda w, a, b, places: _funnel(w, a, b, places % w),
    "sadd.sat": _saturating(operator.add, is_signed=True),
    "ssub.sat": _saturating(operator.sub, is_signed=True),
    "uadd.sat": _saturating(operator.add, is_signed=False),
    "usub.sat": _saturating(operator.sub, is_signed=False),
    "sshl.sat": lambda w, a, places: clamp(signed(a, w) << places, w, True) if places < w else None,
    "ushl.sat": lambda w, a, places: clamp(a << places, w, False) if places < w else None,
}
"""Each takes the operands' width and then the operands. The caller wraps the result to its type."""
