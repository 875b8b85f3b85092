"""Floating-point arithmetic on well-defined operands: exact, then rounded to nearest, ties to even.

A number is a `Fraction`, or a Python float if it is a zero, an infinity or a NaN. That serves every format
alike, from half to fp128.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from struct import Struct
from typing import Final, TypeAlias

from difftest.ir.types import DOUBLE, FLOAT, HALF, PPC_FP128, X86_FP80, FloatType, Type
from difftest.semantics.concrete.values import Datum, Kind, Undecided, Unmodelled

Number: TypeAlias = Fraction | float
_REMEMBERED: Final = 4096
"""Inputs are mostly drawn from a few boundary values, so the same numbers come again and again."""


@cache
def _format(type: Type) -> tuple[FloatType, int, int]:
    """The type, the bits after its binary point, and the exponent of its smallest step."""
    if type is PPC_FP128 or not isinstance(type, FloatType):
        raise Unmodelled(f"arithmetic on {type}")
    precision = type.fraction_bits - (type is X86_FP80)  # x86 stores the leading 1.
    return type, precision, 2 - (1 << type.exponent_bits - 1) - precision


def _scaled(number: Fraction, exponent: int) -> Fraction:
    return number * (1 << exponent) if exponent >= 0 else number / (1 << -exponent)


def decode(type: Type, bits: int) -> Number:
    type, precision, least = _format(type)
    sign = -1 if bits >> type.bits - 1 else 1
    exponent = bits >> type.fraction_bits & (1 << type.exponent_bits) - 1
    fraction = bits & (1 << precision) - 1
    if type is X86_FP80 and bits >> precision & 1 != bool(exponent):
        raise Undecided("an x86_fp80 that is not normalised")
    if exponent == (1 << type.exponent_bits) - 1:
        return math.nan if fraction else sign * math.inf
    significand = fraction | bool(exponent) << precision
    return _scaled(Fraction(sign * significand), least + max(exponent - 1, 0)) if significand else sign * 0.0


def encode(type: Type, number: Number) -> int:
    """A NaN comes out positive and quiet, with no payload."""
    type, precision, least = _format(type)
    infinity = (1 << type.exponent_bits) - 1 << precision
    if isinstance(number, float):
        magnitude = infinity | 1 << precision - 1 if math.isnan(number) else infinity if number else 0
    else:
        size = abs(number)
        exponent = size.numerator.bit_length() - size.denominator.bit_length()
        exponent -= _scaled(size, -exponent) < 1
        step = max(exponent - precision, least)
        magnitude = min((step - least << precision) + round(_scaled(size, -step)), infinity)
    if type is X86_FP80:
        exponent, fraction = divmod(magnitude, 1 << precision)
        magnitude = (exponent << 1 | bool(exponent)) << precision | fraction
    return (not is_nan(number) and is_negative(number)) << type.bits - 1 | magnitude


def quiet_bit(type: Type) -> int:
    return 1 << _format(type)[1] - 1


@cache
def quiet_nan(type: Type) -> int:
    return encode(type, math.nan)


def settle_nan(type: Type, value: Datum) -> Datum:
    """A value that is known to be a NaN becomes a quiet one, or if it may signal, one of each kind."""
    if value.__class__ is int or value.poison or not isinstance(type, FloatType):
        return value
    if value.bits & quiet_nan(type) == quiet_nan(type):
        return value.bits
    return value.__class__(value.bits | 1, quiet_bit(type)) if value.among is nans(type) else value


@cache
def nans(type: Type) -> Kind:
    return Kind("a NaN", lambda bits: classify(type, bits).endswith("nan"))


def is_nan(number: Number) -> bool:
    return number != number


def is_infinite(number: Number) -> bool:
    return isinstance(number, float) and math.isinf(number)


def is_whole(type: Type, bits: int) -> bool:
    number = value_of(type, bits)
    return is_infinite(number) or (not is_nan(number) and number == math.trunc(number))


def is_negative(number: Number) -> bool:
    return math.copysign(1, number) < 0 if isinstance(number, float) else number < 0


def from_integer(number: int) -> Number:
    return Fraction(number) if number else 0.0


def _stand_in(number: Number) -> float:
    """Beside a zero, an infinity or a NaN, only the sign of an ordinary number matters."""
    return number if isinstance(number, float) else -1.0 if number < 0 else 1.0


def add(left: Number, right: Number) -> Number:
    if isinstance(left, Fraction) and isinstance(right, Fraction):
        return left + right or 0.0
    if bool(left) != bool(right):
        return left or right
    return _stand_in(left) + _stand_in(right)


def multiply(left: Number, right: Number) -> Number:
    if isinstance(left, Fraction) and isinstance(right, Fraction):
        return left * right
    return _stand_in(left) * _stand_in(right)


def divide(left: Number, right: Number) -> Number:
    return multiply(left, 1 / right if right else math.copysign(math.inf, right))


def remainder(left: Number, right: Number) -> Number:
    if is_nan(left) or is_nan(right) or is_infinite(left) or not right:
        return math.nan
    if isinstance(left, float) or isinstance(right, float):
        return left
    return left - right * math.trunc(left / right) or 0.0 * _stand_in(left)


def _square_root(number: Number) -> Number:
    if number < 0:
        return math.nan
    if isinstance(number, float):
        return number
    # Far more bits than any format has, and a last one that says whether the root is exact.
    square = number.numerator * number.denominator << 512
    root = math.isqrt(square)
    return Fraction(2 * root + (root * root != square), number.denominator << 257)


def _rounding(to_integer: Callable[[Fraction], int]) -> Callable[[Number], Number]:
    return lambda x: x if isinstance(x, float) else Fraction(to_integer(x)) or 0.0 * _stand_in(x)


def _extreme(pick: Callable[..., Number], ignores_nan: bool) -> Callable[[Number, Number], Number]:
    def apply(left: Number, right: Number) -> Number:
        if is_nan(left) or is_nan(right):
            return math.nan if not ignores_nan else right if is_nan(left) else left
        return pick(left, right, key=lambda number: (number, not is_negative(number)))

    return apply


OPERATIONS: Final[dict[str, Callable[..., Number]]] = {
    "fadd": add,
    "fsub": lambda left, right: add(left, -right),
    "fmul": multiply,
    "fdiv": divide,
    "frem": remainder,
    "fpext": lambda number: number,
    "fptrunc": lambda number: number,
    "canonicalize": lambda number: number,
    "sqrt": _square_root,
    "fma": lambda left, right, addend: add(multiply(left, right), addend),
    "floor": _rounding(math.floor),
    "ceil": _rounding(math.ceil),
    "trunc": _rounding(math.trunc),
    "round": _rounding(lambda x: math.trunc(x + Fraction(1 if x > 0 else -1, 2))),
    **dict.fromkeys(("rint", "nearbyint", "roundeven"), _rounding(round)),
    "minimum": _extreme(min, ignores_nan=False),
    "maximum": _extreme(max, ignores_nan=False),
    **dict.fromkeys(("minnum", "minimumnum"), _extreme(min, ignores_nan=True)),
    **dict.fromkeys(("maxnum", "maximumnum"), _extreme(max, ignores_nan=True)),
}
"""Instructions and intrinsics, by name."""


_NATIVE: Final[dict[Type, Struct]] = {HALF: Struct("<e"), FLOAT: Struct("<f"), DOUBLE: Struct("<d")}
_QUICK: Final[dict[str, Callable[..., float]]] = {
    "fadd": operator.add,
    "fsub": operator.sub,
    "fmul": operator.mul,
    "fdiv": operator.truediv,
    "fpext": float,
    "fptrunc": float,
}
"""For these, rounding to a double and then to a shorter format is as good as rounding once."""


@lru_cache(maxsize=_REMEMBERED)
def value_of(type: Type, bits: int) -> Number:
    """As `decode`, but quicker, and any number may be a Python float."""
    native = _NATIVE.get(type)
    return native.unpack(bits.to_bytes(native.size, "little"))[0] if native else decode(type, bits)


def from_double(number: float) -> Number:
    return Fraction(number) if number and math.isfinite(number) else number


def calculate(name: str, given: Type, wanted: Type, operands: Sequence[int]) -> tuple[int, Number]:
    """The result's bits, and the number that was rounded to give them."""
    return _calculate(name, given, wanted, *operands)


@lru_cache(maxsize=_REMEMBERED)
def _calculate(name: str, given: Type, wanted: Type, *operands: int) -> tuple[int, Number]:
    if name in _QUICK and given in _NATIVE and wanted in _NATIVE:
        try:
            quick = _QUICK[name](*[value_of(given, bits) for bits in operands])
            packed = _NATIVE[wanted].pack(quick)
        except ArithmeticError:
            pass
        else:
            return quiet_nan(wanted) if quick != quick else int.from_bytes(packed, "little"), quick
    number = OPERATIONS[name](*(decode(given, bits) for bits in operands))
    return encode(wanted, number), number


@lru_cache(maxsize=_REMEMBERED)
def is_modest(type: Type, number: Number) -> bool:
    """Whether it is so short that sums of such numbers, in any order, are exact."""
    precision = min(_format(type)[1], 40)
    limit = 1 << precision - precision // 4 - 1
    return -limit < number < limit and number * (1 << precision // 4) % 1 == 0


def compare(predicate: str, left: Number, right: Number) -> bool:
    if predicate in ("true", "false"):
        return predicate == "true"
    if left != left or right != right:
        return predicate[0] == "u"
    return predicate == "ord" or (predicate != "uno" and getattr(operator, predicate[1:])(left, right))


CLASSES: Final = ("snan", "qnan", "ninf", "nnorm", "nsub", "nzero", "pzero", "psub", "pnorm", "pinf")
"""In the order of the bits of `llvm.is.fpclass`."""


@lru_cache(maxsize=_REMEMBERED)
def classify(type: Type, bits: int) -> str:
    type, precision, _ = _format(type)
    if type is X86_FP80:
        decode(type, bits)  # Declines those that are not normalised.
    top = (1 << type.exponent_bits) - 1
    exponent, fraction = bits >> type.fraction_bits & top, bits & (1 << precision) - 1
    if exponent == top and fraction:
        return "qnan" if fraction >> precision - 1 else "snan"
    size = "inf" if exponent == top else "norm" if exponent else "sub" if fraction else "zero"
    return "pn"[bits >> type.bits - 1] + size
