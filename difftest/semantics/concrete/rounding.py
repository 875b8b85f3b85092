"""Arithmetic in the other rounding modes."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from typing import Final

from difftest.ir.types import X86_FP80, Type
from difftest.semantics.concrete import floats
from difftest.semantics.concrete.float_operations import float_operation
from difftest.semantics.concrete.floats import Number
from difftest.semantics.concrete.machine import Machine
from difftest.semantics.concrete.values import Datum, Unmodelled

MODES: Final = ("tonearest", "downward", "upward", "towardzero", "tonearestaway")
OPERATIONS: Final = ("fadd", "fsub", "fmul", "fdiv", "fma", "sqrt", "fptrunc")


def _encode(mode: str, type: Type, number: Number) -> int:
    """The neighbours of a float are one more and one less than its bits."""
    nearest = floats.encode(type, number)
    if not isinstance(number, Fraction) or (rounded := floats.decode(type, nearest)) == number:
        return nearest
    inner = nearest - (rounded < number if number < 0 else rounded > number)
    if mode == "tonearestaway":
        low, high = (floats.decode(type, bits) for bits in (inner, inner + 1))
        is_tie = isinstance(high, Fraction) and Fraction(low) + high == 2 * number
        return inner + 1 if is_tie else nearest
    return inner + (mode == ("downward" if number < 0 else "upward"))


def calculate(mode: str, name: str, given: Type, wanted: Type, operands: Sequence[int]) -> tuple[int, Number]:
    if mode == "tonearest":
        return floats.calculate(name, given, wanted, operands)
    if wanted is X86_FP80:
        raise Unmodelled(f"arithmetic on {wanted} that rounds {mode}")
    numbers = [floats.decode(given, bits) for bits in operands]
    number = floats.OPERATIONS[name](*numbers)
    if not number and mode == "downward" and name in ("fadd", "fsub", "fma"):
        # Numbers that cancel give -0 here, which is the mirror image of the usual rule.
        number = -floats.OPERATIONS[name](-numbers[0], *numbers[1:-1], -numbers[-1])
    return _encode(mode, wanted, number), number


def operation(
    machine: Machine,
    mode: str,
    name: str,
    flags: frozenset[str],
    types: tuple[Type, Type],
    operands: Sequence[Datum],
) -> Datum:
    return float_operation(machine, name, flags, types, operands, partial(calculate, mode))
