"""Floating-point arithmetic on one lane. A lane holds bits, so a NaN keeps its sign and payload.

As the LangRef has it, a NaN that is computed has either sign, and has no payload or that of an operand.
"""

from __future__ import annotations

from collections.abc import Container, Sequence
from typing import Final

from difftest.ir.types import BFLOAT, PPC_FP128, X86_FP80, FloatType, Type
from difftest.semantics.concrete.values import signed
from difftest.semantics.symbolic.integers import least
from difftest.semantics.symbolic.numbers import apply, is_negated, test
from difftest.semantics.symbolic.terms import (
    FALSE,
    TRUE,
    Term,
    any_of,
    concat,
    const,
    eq,
    extract,
    ite,
    node,
    resize,
    ult,
    unknown,
)
from difftest.semantics.symbolic.values import Choices, Lane, Unproved

ROUNDINGS: Final = {
    "floor": "RTN",
    "ceil": "RTP",
    "trunc": "RTZ",
    "round": "RNA",
    **dict.fromkeys(("roundeven", "rint", "nearbyint"), "RNE"),
}
EXACT: Final = {
    **{f"f{name}": f"fp.{name} RNE" for name in ("add", "mul", "div")},
    **{name: f"fp.{name} RNE" for name in ("sqrt", "fma")},
    **{name: f"fp.roundToIntegral {mode}" for name, mode in ROUNDINGS.items()},
}
EXTREMES: Final = ("minnum", "maxnum", "minimum", "maximum", "minimumnum", "maximumnum")
OPAQUE: Final = (
    *("frem", "sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh", "pow"),
    *("exp", "exp2", "exp10", "log", "log2", "log10", "ldexp"),
)
"""Each is some function of its operands. What is proved holds whichever function that is."""


class Format:
    """An IEEE type, in a run whose choices are given."""

    def __init__(self, type: Type, choices: Choices) -> None:
        if not isinstance(type, FloatType) or type in (BFLOAT, PPC_FP128, X86_FP80):
            raise Unproved(f"arithmetic on {type}")
        self.type, self.choices = type, choices
        self._sizes = f"{type.exponent_bits} {type.fraction_bits + 1}"
        self._from = f"(_ to_fp {self._sizes})"
        self._sign, self._quiet = least(type.bits), 1 << type.fraction_bits - 1
        self._infinity = (1 << type.exponent_bits) - 1 << type.fraction_bits
        self._numbers: dict[Term, Term] = {}

    def _apply(self, operator: str, *args: Term) -> Term:
        return apply(operator, f"(_ FloatingPoint {self._sizes})", *args)

    def number(self, bits: Term) -> Term:
        """Where it can, this goes back to the number that the bits were made from."""
        if bits not in self._numbers:
            if bits.op == "packed" and bits.args[2].data == self._from:
                found = bits.args[2].args[0]
            elif bits.op == "ite":
                found = ite(bits.args[0], *map(self.number, bits.args[1:]))
            elif (bits.op == "bvxor" and bits.args[1] is self._sign) or (
                bits.sign is TRUE and bits.op == "const"
            ):
                found = self._apply("fp.neg", self.number(bits ^ self._sign))
            elif bits.op == "bvand" and bits.args[1] is ~self._sign:
                found = self._apply("fp.abs", self.number(bits.args[0]))
            else:
                found = self._apply(self._from, bits)
            self._numbers[bits] = found
        return self._numbers[bits]

    def _bits(self, number: Term, nan: Term) -> Term:
        """`nan` must have either sign. A `packed` term is an `ite` that is never simplified away."""
        if is_negated(number):
            return self._bits(number.args[0], nan) ^ self._sign
        plain = node("bits", (number,), self.type.bits, self._from)
        return node("packed", (test("fp.isNaN", number), nan, plain), self.type.bits)

    def is_nan(self, bits: Term) -> Term:
        if bits.op == "const":
            return ult(const(self._infinity, bits.width), bits & ~self._sign)
        return test("fp.isNaN", self.number(bits))

    def _is_signalling(self, bits: Term) -> Term:
        return self.is_nan(bits) & eq(bits & self._quiet, 0)

    def is_in(self, classes: Container[str], bits: Term) -> Term:
        """The classes are named as for `nofpclass`."""
        found = [
            self.is_nan(bits) & eq(bits & self._quiet, self._quiet * (x == "qnan"))
            for x in ("snan", "qnan")
            if x in classes
        ]
        found = [self.is_nan(bits)] if len(found) == 2 else found
        for name, kind in (("inf", "Infinite"), ("norm", "Normal"), ("sub", "Subnormal"), ("zero", "Zero")):
            negative = test("fp.isNegative", self.number(bits))
            signs = [x for letter, x in (("n", negative), ("p", ~negative)) if letter + name in classes]
            found.append(any_of(signs) & test(f"fp.is{kind}", self.number(bits)))
        return any_of(found)

    def checked(self, flags: Container[str], lane: Lane) -> Lane:
        """`nnan` and `ninf` make a NaN or an infinity poison."""
        banned = ("snan", "qnan") * ("nnan" in flags) + ("ninf", "pinf") * ("ninf" in flags)
        return lane.spoilt(self.is_in(banned, lane.bits)) if banned else lane

    def loosened(self, flags: Container[str], lane: Lane) -> Lane:
        """Also, under `nsz`, a zero has either sign."""
        lane = self.checked(flags, lane)
        if "nsz" not in flags:
            return lane
        flips = self.choices.make("fixed", 1, "zero") & self.is_in(("nzero", "pzero"), lane.bits)
        return lane._replace(bits=ite(flips, lane.bits ^ self._sign, lane.bits))

    def _nan(self, operands: Sequence[tuple[Term, Term]], origin: str = "NaN") -> Term:
        """Any NaN that may come of these operands, each given as whether it is one and as its bits."""
        choose = self.choices.make
        found = concat(
            choose("fixed", 1, f"new {origin}"), const(self._infinity | self._quiet, self.type.bits - 1)
        )
        bare = ((is_nan, self._bare(bits)) for is_nan, bits in operands)
        for is_nan, bits in sorted(bare, key=lambda operand: operand[1].rank):
            if is_nan is not FALSE:
                # Relative to the operand, so that one choice can serve whatever its undef bits are.
                choice = choose("fixed", 3, origin)
                kept = ite(extract(choice, 0, 1), bits | self._quiet, bits)
                found = ite(is_nan & ~extract(choice, 1, 1), ite(choice.sign, kept ^ self._sign, kept), found)
        return found

    def calculate(self, name: str, *operands: Term) -> Term:
        if name in EXTREMES:
            return self._extreme(name, *operands)
        if name == "fmuladd":
            apart = self.calculate("fadd", self.calculate("fmul", *operands[:2]), operands[2])
            return ite(self.choices.make("fixed", 1, name), apart, self.calculate("fma", *operands))
        if name == "canonicalize":
            is_nan = self.is_nan(operands[0])
            return ite(is_nan, self._nan([(is_nan, operands[0])]) | self._quiet, operands[0])
        integer: tuple[Term, ...] = ()
        if name == "ldexp":
            operands, integer = operands[:1], operands[1:]
            if factor := self._power_of_two(*integer):
                name, operands = "fmul", (*operands, factor)
        numbers = list(map(self.number, operands))
        if name == "fsub":
            name, numbers[1] = "fadd", self.number(operands[1] ^ self._sign)
        if name == "fdiv" and (inverse := self._exact_inverse(operands[1])):
            name, numbers[1] = "fmul", self.number(inverse)
        if name in OPAQUE:
            # Of these, only pow tells the two kinds of NaN apart.
            quiet = [x & self._quiet for x in operands if name == "pow"]
            number = self._apply(self._from, unknown(name, self.type.bits, *numbers, *quiet, *integer))
        else:
            number = self._apply(EXACT[name], *numbers)
        nans = [(self.is_nan(x), x) for x in operands]
        for is_nan, bits in nans:
            bare = self._bare(bits)
            for flip in (0, self._sign):
                if number is self.number(bare ^ flip) and all(x is FALSE or y is bits for x, y in nans):
                    return ite(is_nan, self._nan(nans, "NaN passed on"), bare) ^ flip
        return self._bits(number, self._nan(nans))

    def _power_of_two(self, exponent: Term) -> Term | None:
        """For a constant exponent, if the type holds it."""
        if exponent.value is None:
            return None
        fraction = self.type.fraction_bits
        biased = signed(exponent.value, exponent.width) + (self._infinity >> fraction + 1)
        if not -fraction < biased < self._infinity >> fraction:
            return None
        return const(biased << fraction if biased > 0 else 1 << fraction - 1 + biased, self.type.bits)

    def _bare(self, bits: Term) -> Term:
        return bits.args[0] if bits.op == "bvxor" and bits.args[1] is self._sign else bits

    def _exact_inverse(self, bits: Term) -> Term | None:
        """Of a constant power of two, if both are normal."""
        size, one = (bits & ~self._sign).value, 2 * self._quiet
        if not size or size % one or size >= self._infinity - one:
            return None
        return bits & self._sign | self._infinity - one - size

    def _extreme(self, name: str, a: Term, b: Term) -> Term:
        first, second = (a, b) if name.startswith("min") else (b, a)
        tie = first.sign if "imum" in name else a.sign ^ self.choices.make("fixed", 1, "tie")
        ordered = ite(self.compare("olt", first, second) | self.compare("oeq", a, b) & tie, a, b)
        nans = self.is_nan(a), self.is_nan(b)
        is_nan = nans[0] & nans[1] if name.endswith("num") else nans[0] | nans[1]
        if "imum" not in name:
            is_nan |= self.choices.make("fixed", 1, "signal") & (
                self._is_signalling(a) | self._is_signalling(b)
            )
        number = ite(nans[0], b, ite(nans[1], a, ordered))
        return ite(is_nan, self._nan(list(zip(nans, (a, b), strict=True))), number)

    def compare(self, predicate: str, a: Term, b: Term) -> Term:
        if predicate in ("true", "false"):
            return const(predicate == "true", 1)
        unordered, x, y = self.is_nan(a) | self.is_nan(b), self.number(a), self.number(b)
        if predicate in ("ord", "uno"):
            return unordered if predicate == "uno" else ~unordered
        less, greater = test("fp.lt", x, y), test("fp.lt", y, x)
        equal = test("fp.eq", x, y)
        ordered = {"eq": equal, "lt": less, "gt": greater, "le": less | equal, "ge": greater | equal}
        return ordered.get(predicate[1:], less | greater) | (unordered if predicate[0] == "u" else FALSE)

    def with_sign(self, name: str, a: Term, b: Term | None = None) -> Term:
        """fneg, fabs and copysign touch only the sign bit, even of a NaN."""
        if name == "fneg":
            return a ^ self._sign
        size = a & ~self._sign
        return size if b is None else ite(b.sign, size ^ self._sign, size)

    def from_float(self, given: Format, bits: Term) -> Term:
        old, new = given.type.fraction_bits, self.type.fraction_bits
        payload = extract(bits, max(old - new, 0), min(old, new))
        payload = concat(payload, const(0, new - old)) if new > old else payload
        payload = ite(eq(payload, 0), const(self._quiet, new), payload)
        nan = concat(bits.sign, concat(const(-1, self.type.exponent_bits), payload))
        number = self._apply(f"{self._from} RNE", given.number(bits))
        return self._bits(number, self._nan([(given.is_nan(bits), nan)]))

    def from_integer(self, bits: Term, is_signed: bool) -> Term:
        number = self._apply(f"{self._from} RNE", resize(bits, bits.width + 1, is_signed))
        return self._bits(number, const(-1, self.type.bits))

    def to_integer(self, bits: Term, width: int, is_signed: bool) -> tuple[Term, Term]:
        """The nearest integer towards zero that the type holds (0 for a NaN), and whether that lost range."""
        whole = self._apply("fp.roundToIntegral RTZ", self.number(bits))
        bias = (1 << self.type.exponent_bits - 1) - 1
        power = min(bias + width - is_signed << self.type.fraction_bits, self._infinity)
        limit = const(power, self.type.bits)
        lowest = self.number(limit ^ self._sign if is_signed else const(0, self.type.bits))
        below = test("fp.lt", whole, lowest) | self.is_in(("ninf",), bits)
        above = test("fp.leq", self.number(limit), whole)
        exact = extract(node("float", (whole,), width + 1, (f"(_ fp.to_sbv {width + 1}) RTZ", "")), 0, width)
        floor = least(width) if is_signed else const(0, width)
        clamped = ite(self.is_nan(bits), const(0, width), ite(below, floor, ite(above, ~floor, exact)))
        return clamped, self.is_nan(bits) | below | above
