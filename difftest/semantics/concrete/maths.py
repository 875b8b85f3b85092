"""Floating-point intrinsics, which work lane by lane and also serve the C library's functions."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from typing import Final

from difftest.ir.calls import CallBase
from difftest.ir.types import Type
from difftest.semantics.concrete import floats, integers
from difftest.semantics.concrete.float_operations import INEXACT, change_sign, float_operation
from difftest.semantics.concrete.floats import Number
from difftest.semantics.concrete.machine import Intrinsic, Machine
from difftest.semantics.concrete.operations import evaluate, evaluate_lanes, lanewise
from difftest.semantics.concrete.values import POISON, Datum, Settled, has_poison, signed

_IN_PYTHON: Final = """sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh exp exp2 expm1
    log log2 log10 log1p pow cbrt erf erfc hypot"""
APPROXIMATE: Final[dict[str, Callable[..., float]]] = {
    **{name: getattr(math, name) for name in _IN_PYTHON.split()},
    "exp10": partial(math.pow, 10),
    "sinpi": lambda x: math.sin(math.pi * x),
    "cospi": lambda x: math.cos(math.pi * x),
    "tgamma": math.gamma,
}
"""No standard fixes their last bits. Both runs get the host's."""


def _exact(name: str, machine: Machine, call: CallBase, arguments: list[Datum]) -> Datum:
    type = call.operands[0].type
    return float_operation(machine, name, call.flags, (type, type), arguments)


def _approximate(name: str, machine: Machine, call: CallBase, arguments: list[Datum]) -> Datum:
    def calculate(_name: str, given: Type, wanted: Type, lanes: Sequence[int]) -> tuple[int, Number]:
        try:
            number = APPROXIMATE[name](*(float(floats.value_of(given, lane)) for lane in lanes))
        except (ValueError, ArithmeticError):
            number, machine.leeway = math.nan, "a maths function outside its range"
        return floats.encode(wanted, floats.from_double(number)), number

    type = call.operands[0].type
    machine.approximations.add(f"{name} on {type.scalar}")
    return float_operation(machine, name, call.flags, (type, type), arguments, calculate)


def _multiply_add(machine: Machine, call: CallBase, arguments: list[Datum]) -> Datum:
    """It may or may not be fused."""

    def calculate(_name: str, given: Type, wanted: Type, lanes: Sequence[int]) -> tuple[int, Number]:
        product, exact = floats.calculate("fmul", given, wanted, lanes[:2])
        result = floats.calculate("fadd", given, wanted, (product, lanes[2]))
        is_plain = all(
            floats.is_modest(given, x) for x in (exact, *(floats.value_of(given, x) for x in lanes))
        )
        if not (machine.leeway or is_plain) and floats.calculate("fma", given, wanted, lanes)[0] != result[0]:
            machine.leeway = INEXACT
        return result

    return float_operation(machine, "fmuladd", call.flags, (call.type, call.type), arguments, calculate)


def _with_integer(name: str, machine: Machine, call: CallBase, arguments: list[Datum]) -> Datum:
    """ldexp and powi."""
    type, width = call.type.scalar, machine.shapes[call.operands[1].type].lane.bits
    flags = call.flags | {"reassoc"} if name == "powi" else call.flags

    def lane(value: Datum, power: Datum) -> Datum:
        def calculate(_name: str, _given: Type, _wanted: Type, lanes: Sequence[int]) -> tuple[int, Number]:
            number, times = floats.decode(type, lanes[0]), signed(machine.pick(power), width)
            if name == "ldexp":
                number = floats.multiply(number, Fraction(2) ** max(-40_000, min(times, 40_000)))
            elif abs(times) > 64 or (isinstance(number, float) and times):
                number = math.nan  # Not modest, so the run has leeway.
            else:
                number = Fraction(number) ** times if times else Fraction(1)
            return floats.encode(type, number), number

        if has_poison(power) or (power.__class__ is not int and machine.is_source):
            return POISON
        return float_operation(machine, name, flags, (type, type), [value], calculate)

    return lanewise(lane, *arguments)


def _to_integer(rounding: str, machine: Machine, call: CallBase, arguments: list[Datum]) -> Datum:
    """lrint and lround. What does not fit gives some number."""
    type, shape = call.operands[0].type.scalar, machine.shapes[call.type].lane

    def operation(bits: int) -> Datum:
        number = floats.OPERATIONS[rounding](floats.decode(type, bits))
        if not (floats.is_nan(number) or floats.is_infinite(number)) and integers.fits_signed(
            int(number), shape.bits
        ):
            return int(number) & shape.mask
        return Settled(0, shape.mask) if machine.is_source else 0

    return evaluate_lanes(machine, operation, [arguments[0]], shape.mask, False)


def _saturate(is_signed: bool, machine: Machine, call: CallBase, arguments: list[Datum]) -> Datum:
    type, shape = call.operands[0].type.scalar, machine.shapes[call.type].lane

    def operation(bits: int) -> int:
        number, limit = floats.value_of(type, bits), 1 << shape.bits
        return (
            0
            if floats.is_nan(number)
            else integers.clamp(int(max(-limit, min(number, limit))), shape.bits, is_signed)
        )

    return lanewise(
        lambda lane: evaluate(machine, operation, [floats.settle_nan(type, lane)], shape.mask, False),
        arguments[0],
    )


def _exponent(number: Number) -> int:
    """That which puts it between a half and one."""
    if isinstance(number, float):
        return 0
    guess = abs(number.numerator).bit_length() - number.denominator.bit_length()
    return guess + (abs(number) >= Fraction(2) ** guess)


def _split(name: str, machine: Machine, call: CallBase, arguments: list[Datum]) -> Datum:
    """frexp and modf."""
    type, other = call.operands[0].type, machine.shapes[call.type].members[1][1].lane

    def fraction(_name: str, given: Type, _wanted: Type, lanes: Sequence[int]) -> tuple[int, Number]:
        number = floats.decode(given, lanes[0])
        if name == "frexp":
            number = floats.multiply(number, Fraction(2) ** -_exponent(number))
        else:
            number = 1 / number if floats.is_infinite(number) else floats.remainder(number, Fraction(1))
        return floats.encode(given, number), number

    def exponent(bits: int) -> Datum:
        number = floats.decode(type.scalar, bits)
        is_unspecified = isinstance(number, float) and number != 0 and machine.is_source
        return Settled(0, other.mask) if is_unspecified else _exponent(number) & other.mask

    first = float_operation(machine, name, call.flags, (type, type), arguments, fraction)
    if name == "modf":
        return [first, _exact("trunc", machine, call, arguments)]
    return [
        first,
        evaluate_lanes(machine, exponent, [arguments[0]], other.mask, False),
    ]


def _is_class(machine: Machine, call: CallBase, arguments: list[Datum]) -> Datum:
    type, classes = call.operands[0].type.scalar, arguments[1]

    def operation(bits: int) -> int:
        return int(classes >> floats.CLASSES.index(floats.classify(type, bits)) & 1)

    return lanewise(
        lambda lane: evaluate(machine, operation, [floats.settle_nan(type, lane)], 1, False), arguments[0]
    )


INTRINSICS: Final[dict[str, Intrinsic]] = {
    **{name: partial(_exact, name) for name in floats.OPERATIONS if name not in ("fpext", "fptrunc")},
    **{name: partial(_approximate, name) for name in APPROXIMATE},
    **{name: partial(_with_integer, name) for name in ("ldexp", "powi")},
    **{f"{size}{name}": partial(_to_integer, name) for size in ("l", "ll") for name in ("rint", "round")},
    **{name: partial(_split, name) for name in ("frexp", "modf")},
    "sincos": lambda *context: [_approximate(name, *context) for name in ("sin", "cos")],
    "sincospi": lambda *context: [_approximate(name, *context) for name in ("sinpi", "cospi")],
    "fptosi.sat": partial(_saturate, True),
    "fptoui.sat": partial(_saturate, False),
    "fmuladd": _multiply_add,
    "fabs": lambda machine, call, arguments: change_sign(machine, call, "fabs", *arguments),
    "copysign": lambda machine, call, arguments: change_sign(machine, call, "copysign", *arguments),
    "is.fpclass": _is_class,
}
