"""Constants in the relations that rewrites test for: a mask and its shift, a bound and the next."""

from collections.abc import Callable
from typing import NamedTuple

from difftest.ir.choices import Choices
from difftest.ir.constants import ConstantFloat
from difftest.ir.printer import format_value
from difftest.ir.types import FloatType

_INFINITY = float("inf")
_FLOATS = (1.0, 0.0, -0.0, -1.0, 2.0, 0.5, 0.0, -0.0, 3.0, 255.0, -128.0, _INFINITY, -_INFINITY, float("nan"))


class Numbers(NamedTuple):
    """What the constants of one production, in one lane, are made from."""

    bits: int
    c: int
    d: int
    s: int
    t: int


FORMULAS: dict[str, Callable[[Numbers], int]] = {
    "C": lambda n: n.c,
    "D": lambda n: n.d,
    "C+1": lambda n: n.c + 1,
    "-C": lambda n: -n.c,
    "~C": lambda n: ~n.c,
    "S": lambda n: n.s,
    "T": lambda n: n.t,
    "R": lambda n: n.bits - n.s,
    "P": lambda n: 1 << n.s,
    "Q": lambda n: 1 << n.t,
    "M": lambda n: (1 << n.s) - 1,
    "H": lambda n: -1 << n.s,
    "W": lambda n: n.bits,
    "W-1": lambda n: n.bits - 1,
    "MIN": lambda n: 1 << n.bits - 1,
    "MAX": lambda n: (1 << n.bits - 1) - 1,
    "HALF": lambda n: n.bits // 2,
    "HALFMIN": lambda n: -1 << max(n.bits // 2 - 1, 0),
    "HALFMAX": lambda n: (1 << max(n.bits // 2 - 1, 0)) - 1,
}


def signed(number: int, bits: int) -> int:
    return (number + (1 << bits - 1)) % (1 << bits) - (1 << bits - 1)


def _shift(choices: Choices, bits: int) -> int:
    return choices.pick((1, bits - 1, bits // 2, choices.below(bits), choices.below(bits))) % bits


def interesting(choices: Choices, bits: int) -> int:
    power, sign = 1 << _shift(choices, bits), 1 << bits - 1
    small = choices.between(1, 9)
    edges = (1, 0, -1, 2, -2, sign, sign - 1, sign + 1, power, power, power - 1, -power, ~power)
    return signed(choices.pick((*edges, small, small, small, -small, choices.below(1 << bits))), bits)


def draw_numbers(choices: Choices, bits: int) -> Numbers:
    c = interesting(choices, bits)
    d = choices.pick((c, c + 1, c - 1, -c, ~c, c * 2, c >> 1))
    d = d if choices.chance(0.35) else interesting(choices, bits)
    return Numbers(bits, c, d, _shift(choices, bits), _shift(choices, bits))


def integer(formula: str, numbers: Numbers) -> int:
    return signed(FORMULAS[formula](numbers) if formula in FORMULAS else int(formula), numbers.bits)


def real(formula: str, numbers: Numbers, type: FloatType) -> str:
    """Integers pick the floats, so that C and D are as often the same."""
    number = _FLOATS[(numbers.d if formula == "D" else numbers.c) % len(_FLOATS)]
    number = -number if formula == "-C" else number if formula in FORMULAS else float(formula)
    return format_value(ConstantFloat.of(type, number)).split()[1]
