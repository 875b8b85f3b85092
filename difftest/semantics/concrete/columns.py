"""Many values for one argument, drawn in bulk from boundaries, the functions' own constants, and noise."""

from __future__ import annotations

from functools import cache
from random import Random

from difftest.ir.attributes import Attributes
from difftest.ir.floats import double_bits, from_double, to_double
from difftest.ir.types import PPC_FP128, X86_FP80, FloatType
from difftest.semantics.concrete import constraints
from difftest.semantics.concrete.effects import range_of
from difftest.semantics.concrete.hostile import SPECIAL_FLOATS
from difftest.semantics.concrete.recipes import Hints
from difftest.semantics.concrete.shapes import Shape
from difftest.semantics.concrete.values import Datum


class Columns:
    def __init__(self, hints: Hints, random: Random) -> None:
        self._hints, self._random = hints, random
        self._pools: dict[Shape, list[int]] = {}

    def draw(self, shape: Shape, attributes: Attributes, count: int) -> list[Datum]:
        """Arguments of one type share a pool, so that they are now and then equal."""
        lane, random = shape.lane, self._random
        if lane not in self._pools:
            pool = self._floats(lane.type) if isinstance(lane.type, FloatType) else self._integers(lane.bits)
            self._pools[lane] = [number & lane.mask for number in pool]
        pool = self._pools[lane]
        if "range" in attributes:
            low, size = range_of(attributes["range"], lane.bits)
            pool = pool + [low + at & lane.mask for at in (0, 1, size - 1, random.randrange(size or 1)) * 3]
        promises = constraints.from_attributes(attributes)
        for holds in promises.tests if promises else ():
            pool = [number for number in pool if holds(lane, number)] or pool
        drawn = random.choices(pool, k=count * shape.count)
        if not shape.is_vector:
            return drawn
        return [drawn[at : at + shape.count] for at in range(0, len(drawn), shape.count)]

    def _integers(self, width: int) -> list[int]:
        random, hints, top = self._random, self._hints, 1 << width - 1
        pool = [0, 0, 0, 1, 1, -1, -1, -1, 2, 3, -2, top, top, top - 1, top - 1, top + 1, width, width - 1]
        pool += [random.getrandbits(width) for _ in range(8)]
        pool += [random.getrandbits(bits) for bits in (2, 3, 4, width // 2)]
        pool += [sign << random.getrandbits(16) % width for sign in (1, 1, -1)]
        for near in random.choices(hints.compared, k=3) if hints.compared else ():
            pool += [near, near, near + 1, near - 1]
        if hints.numbers:
            first, second, third = random.choices(hints.numbers, k=3)
            pool += [first, second, third, -first, ~second, first - second, first ^ third, top - third]
        return pool

    def _floats(self, type: FloatType) -> list[int]:
        random, is_plain = self._random, type not in (PPC_FP128, X86_FP80)
        pool = [*_usual_floats(type), *(random.getrandbits(type.bits) for _ in range(3 * is_plain))]
        for other, bits in random.choices(self._hints.floats, k=2) if self._hints.floats else ():
            near = bits if other is type else from_double(type, to_double(other, bits))
            pool += [near, near, near + is_plain, near - is_plain]
        return pool


@cache
def _usual_floats(type: FloatType) -> list[int]:
    pool = [
        from_double(type, double_bits(x)) for x in (*SPECIAL_FLOATS, 2.0, 3.0, -4.0, 7.0, 1 / 3, -123.456)
    ]
    if type in (PPC_FP128, X86_FP80):
        return pool
    infinity, sign = (1 << type.exponent_bits) - 1 << type.fraction_bits, 1 << type.bits - 1
    return [*pool, 1, sign | 1, 1 << type.fraction_bits, infinity - 1, sign | infinity - 1, infinity + 1]
