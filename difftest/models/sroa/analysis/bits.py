"""Integers of which only some bits are known, and arithmetic on them."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce
from typing import NamedTuple


class Bits(NamedTuple):
    """`zeros` and `ones` are masks of the bits known to be so."""

    width: int
    zeros: int = 0
    ones: int = 0

    @classmethod
    def exactly(cls, width: int, value: int) -> Bits:
        return cls.between(width, value % (1 << width), value % (1 << width))

    @classmethod
    def between(cls, width: int, least: int, most: int) -> Bits:
        """The leading bits that a range of unsigned values shares. One that wraps around shares none."""
        if least > most:
            return cls(width)
        shared = (1 << width) - (1 << (least ^ most).bit_length())
        return cls(width, ~least & shared, least & shared)

    @property
    def mask(self) -> int:
        return (1 << self.width) - 1

    @property
    def sign(self) -> int:
        return 1 << self.width - 1

    @property
    def most(self) -> int:
        return ~self.zeros & self.mask

    @property
    def is_negative(self) -> bool:
        return bool(self.ones & self.sign)

    @property
    def is_non_negative(self) -> bool:
        return bool(self.zeros & self.sign)

    @property
    def is_constant(self) -> bool:
        return self.ones == self.most

    def trailing_zeros(self, value: int) -> int:
        return (value & -value).bit_length() - 1 if value & self.mask else self.width

    def either(self, other: Bits) -> Bits:
        return Bits(self.width, self.zeros & other.zeros, self.ones & other.ones)

    def both(self, other: Bits) -> Bits:
        return Bits(self.width, self.zeros | other.zeros, self.ones | other.ones)

    def inverted(self) -> Bits:
        return Bits(self.width, self.ones, self.zeros)

    def resized(self, width: int, *, signed: bool = False) -> Bits:
        mask = (1 << width) - 1
        added = mask & ~self.mask
        zeros = self.zeros | (added if self.is_non_negative or not signed else 0)
        return Bits(width, zeros & mask, (self.ones | (added if signed and self.is_negative else 0)) & mask)

    def shifted(self, opcode: str, amount: int) -> Bits:
        if opcode == "shl":
            return Bits(
                self.width, (self.zeros + 1 << amount) - 1 & self.mask, self.ones << amount & self.mask
            )
        rest = Bits(self.width - amount, self.zeros >> amount, self.ones >> amount)
        return rest.resized(self.width, signed=opcode == "ashr")

    def reversed(self, unit: int) -> Bits:
        """With its bits (1) or its bytes (8) in the opposite order."""

        def reverse(value: int) -> int:
            digits = f"{value:0{self.width}b}"
            return int("".join(digits[at : at + unit] for at in range(self.width - unit, -1, -unit)), 2)

        return Bits(self.width, reverse(self.zeros), reverse(self.ones))


def common(width: int, alternatives: Iterable[Bits]) -> Bits:
    listed = list(alternatives)
    return reduce(Bits.either, listed) if listed else Bits(width)


def add(left: Bits, right: Bits, flags: frozenset[str] = frozenset(), *, subtract: bool = False) -> Bits:
    """A bit of a sum is known where those of both terms are, and the carry into it."""
    if subtract:
        right = right.inverted()
    most, least = left.most + right.most + subtract, left.ones + right.ones + subtract
    carries = ~(most ^ left.zeros ^ right.zeros) | (least ^ left.ones ^ right.ones)
    known = (left.zeros | left.ones) & (right.zeros | right.ones) & carries
    total = Bits(left.width, ~most & known, least & known)
    if "nuw" in flags and not subtract:
        total = total.both(Bits.between(left.width, min(least, left.mask), left.mask))
    if "nsw" in flags:
        signs = left.either(right)
        total = total.both(Bits(left.width, signs.zeros & left.sign, signs.ones & left.sign))
    return Bits.exactly(left.width, 0) if total.zeros & total.ones else total


def multiply(left: Bits, right: Bits) -> Bits:
    """The low bits follow from the factors' low bits, and the high ones from their greatest values."""
    zeros = [factor.trailing_zeros(factor.most) for factor in (left, right)]
    known = [factor.trailing_zeros(factor.most & ~factor.ones) for factor in (left, right)]
    count = min(min(known[0] - zeros[0], known[1] - zeros[1]) + sum(zeros), left.width)
    low, product = (1 << count) - 1, (left.ones % (1 << known[0])) * (right.ones % (1 << known[1]))
    high = Bits.between(left.width, 0, min(left.most * right.most, left.mask))
    return high.both(Bits(left.width, ~product & low, product & low))


def unsigned_max(left: Bits, right: Bits) -> Bits:
    def at_least(bits: Bits, floor: int) -> Bits:
        forced = ~(bits.zeros | floor) & bits.mask
        return bits._replace(ones=bits.ones | floor >> forced.bit_length() << forced.bit_length())

    if left.ones >= right.most or right.ones >= left.most:
        return left if left.ones >= right.most else right
    return at_least(left, right.ones).either(at_least(right, left.ones))


def absolute(bits: Bits, least_is_poison: bool) -> Bits:
    if bits.is_non_negative:
        return bits
    if bits.is_negative:
        return add(Bits.exactly(bits.width, 0), bits, subtract=True)
    zeros = bits.trailing_zeros(bits.most)
    positive = bits.sign if least_is_poison or bits.ones else 0
    return Bits(bits.width, (1 << zeros) - 1 | positive, bits.ones & 1 << zeros)


def satisfying(predicate: str, width: int, bound: int) -> Bits:
    """What is known of `x` where `icmp predicate x, bound` holds. `bound` is unsigned."""
    mask = (1 << width) - 1
    if predicate == "ne":
        return Bits.exactly(1, bound + 1) if width == 1 else Bits(width)
    flip = 1 << width - 1 if predicate[0] == "s" else 0
    bound ^= flip
    ranges = {"eq": (bound, bound), "lt": (0, bound - 1), "le": (0, bound)}
    least, most = (ranges | {"gt": (bound + 1, mask), "ge": (bound, mask)})[predicate[-2:]]
    bits = Bits.between(width, least, most)
    known_sign = (bits.zeros | bits.ones) & flip
    return Bits(width, bits.zeros ^ known_sign, bits.ones ^ known_sign)
