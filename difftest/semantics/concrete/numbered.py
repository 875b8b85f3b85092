"""Cheap inputs for an intraprocedural referee, which judges thousands of small functions a minute.

All in a world is a hash of its number and of the name of the thing asked for. So deleting one argument leaves
the others alone, and a stored reproducer meets the same inputs in every release.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from hashlib import shake_128
from typing import Final

from difftest.ir.attributes import Attributes
from difftest.ir.datalayout import align_up
from difftest.ir.floats import double_bits, from_double
from difftest.ir.module import GlobalVariable
from difftest.ir.spelling import to_bytes
from difftest.ir.types import PPC_FP128, FloatType
from difftest.semantics.concrete.bytewise import NO_MARKS, Bytes, require_small
from difftest.semantics.concrete.effects import range_of
from difftest.semantics.concrete.program import ROOMY
from difftest.semantics.concrete.shapes import Shape, Shapes
from difftest.semantics.concrete.values import NULL, POISON, Block, Datum, Fuzzy, Pointer
from difftest.semantics.concrete.world import Cell, World, may_be_poison, number_in

_FAR: Final = 1 << 24
"""Objects are laid out below this address. Those above it appear where the source looks for them."""
_FLOATS: Final = (
    0.0,
    -0.0,
    1.0,
    -1.0,
    0.5,
    2.0,
    3.0,
    -2.5,
    1e10,
    5e-324,
    *map(float, ("inf", "-inf", "nan")),
)
_ALIGNED_BYTES: Final = bytes(byte & 0xC0 for byte in range(256))
_SMALL_BYTES: Final = bytes(byte % 4 * (byte < 64) for byte in range(256))
_LONGEST_REMEMBERED: Final = 128
_PLAIN_WORLDS: Final = 4
"""Later ones also have null, aliased, small and badly aligned pointers, which often make a run useless."""


class NumberedWorld(World):
    def __init__(self, shapes: Shapes, number: int, hints: Sequence[int]) -> None:
        """`hints` are numbers that the code compares with."""
        super().__init__(shapes)
        self.number = number
        self.hints = tuple(hints)
        self.facts["every choice"] = -(number & 1) or None
        self._wholes: dict[Block, Bytes] = {}

    def noise(self, key: str, size: int) -> bytes:
        return (_hash if size <= _LONGEST_REMEMBERED else _noise)(self.number, key, size)

    def _is_vacant(self, address: int) -> bool:
        return address >= max(_FAR, 2 * self._free)

    def has_changed(self, name: str, variable: GlobalVariable) -> bool:
        if self.number % 8 == 5 and not variable.linkage:
            self.insist(f"{name} has changed", True)
        return super().has_changed(name, variable)

    def whole(self, block: Block) -> Bytes:
        if block not in self._wholes:
            big_endian = self.shapes.layout.big_endian
            bits = int.from_bytes(self._bytes_of(block, big_endian), "big" if big_endian else "little")
            self._wholes[block] = bits, 0, 0, NO_MARKS
            self.cells.append(Cell(block.name, "", 0, block.size, self._wholes[block]))
        return self._wholes[block]

    def _bytes_of(self, block: Block, big_endian: bool) -> bytes:
        """What an object from outside holds at first."""
        data = bytearray(self.noise(block.name, require_small(block.size)))
        if self.number % 4 == 3:  # Words that make aligned pointers.
            low = slice(3, None, 4) if big_endian else slice(0, None, 4)
            data[low] = data[low].translate(_ALIGNED_BYTES)
        elif self.number % 8 == 6:  # Small counts, false flags and short strings.
            data = data.translate(_SMALL_BYTES)
        return bytes(data)

    def draw(self, key: str, shape: Shape, attributes: Attributes) -> Datum:
        is_argument = key[0] == "%"
        if key.count(" ") == 2 and key.startswith("call "):  # The bytes that a callee writes.
            return int.from_bytes(self.noise(key, shape.size), "little")
        value = self._defined(key, shape, attributes, is_argument)
        if self.number % 4 != 2 or not is_argument or not may_be_poison(attributes):
            return value
        dice = iter(self.noise(f"spoil {key}", shape.scalar_count))
        return shape.map(lambda lane, part: _spoil(lane, part, next(dice)), value)

    def _defined(self, key: str, shape: Shape, attributes: Attributes, is_argument: bool) -> Datum:
        if not shape.is_aggregate and not shape.lane.is_pointer:
            return _numbers(self.number, self.hints, key, shape, attributes.get("range"))
        keys = (f"{key}[{index}]" if index else key for index in range(shape.scalar_count))
        return shape.build(
            lambda lane: (
                self._pointer(next(keys), lane, attributes, is_argument)
                if lane.is_pointer
                else _number(self.number, self.hints, next(keys), lane, attributes.get("range"))
            )
        )

    def _pointer(self, key: str, shape: Shape, attributes: Attributes, is_argument: bool) -> Pointer:
        promised = max(
            number_in(attributes, "dereferenceable"), number_in(attributes, "dereferenceable_or_null")
        )
        roomy = ROOMY if shape.index_bits >= 16 else 16
        align = number_in(attributes, "align")
        is_private = is_argument and "noalias" in attributes
        name, size, before = f"*{key}", max(promised, roomy), 0
        if promised and self.number % 2 == 0:
            size = promised
        if self.number >= _PLAIN_WORLDS:
            style, choice = self.noise(f"pointer {key}", 2)
            if style < 32 and "nonnull" not in attributes and "dereferenceable" not in attributes:
                return NULL
            may_alias = is_argument and not is_private and max(promised, align) <= roomy // 4
            if may_alias and self.number % 3 == 1:
                shared = self.add(Block("the shared object", roomy, roomy // 4))
                return Pointer(shared, align_up((0, 0, 0, 0, 0, 1, 4, 8)[choice % 8], align or 1))
            if style < 112:
                size, align = max(promised, 1 << choice % 6), align or 1 << choice // 6 % 5
            elif style < 160:
                before = align_up(roomy // 4, align or 1)
        block = Block(name, before + size, align or roomy // 16, is_private=is_private)
        return Pointer(self.add(block), before)


def _noise(number: int, key: str, size: int) -> bytes:
    return shake_128(to_bytes(f"{number} {key}")).digest(size)


_hash = lru_cache(maxsize=1 << 14)(_noise)
"""For single values, whose names recur from case to case."""


@lru_cache(maxsize=1 << 14)
def _numbers(number: int, hints: Sequence[int], key: str, shape: Shape, limits: object) -> Datum:
    """A scalar or a vector. Names and types recur from case to case."""
    if shape.is_scalar:
        return _number(number, hints, key, shape, limits)
    keys = (f"{key}[{index}]" if index else key for index in range(shape.count))
    return shape.build(lambda lane: _number(number, hints, next(keys), lane, limits))


def _number(number: int, hints: Sequence[int], key: str, shape: Shape, limits: object) -> int:
    if shape.bits == 1 and number < _PLAIN_WORLDS and not limits:
        # Each pair of worlds tries both values of a condition.
        return (_hash(number // 2, key, 1)[0] ^ number) & 1
    noise = int.from_bytes(_hash(number, key, shape.size + 3), "little")
    style, choice, bits = noise & 0xFF, noise >> 8 & 0xFFFF, noise >> 24 & shape.mask
    if isinstance(shape.type, FloatType):
        bits = _float(shape.type, style if number else 0, choice, bits)
    elif number and shape.bits:
        bits = _integer(hints, shape.bits, style, choice, bits) & shape.mask
    if limits:
        low, count = range_of(limits, shape.bits)
        if count and (bits - low) & shape.mask >= count:
            bits = low + bits % count & shape.mask
    return bits


def _integer(hints: Sequence[int], width: int, style: int, choice: int, bits: int) -> int:
    top = 1 << width - 1
    if style < 64:
        return bits
    if style < 128:
        return choice % 9
    if style < 192 and hints:
        return hints[choice % len(hints)] + (0, 0, 1, -1)[style % 4]
    boundaries = (0, 1, -1, top, top - 1, top + 1, -2, 1 << bits % width, width, width - 1)
    return boundaries[choice % len(boundaries)]


def _float(type: FloatType, style: int, choice: int, bits: int) -> int:
    if style >= 128:
        return from_double(type, double_bits(_FLOATS[choice % len(_FLOATS)]))
    if style >= 64 and type.bits <= 64:
        return bits
    ordinary = from_double(type, double_bits((choice - 30000) / 77))
    return ordinary if type is PPC_FP128 else ordinary ^ bits & (1 << type.fraction_bits - 4) - 1


def _spoil(shape: Shape, value: Datum, die: int) -> Datum:
    return POISON if die < 80 else Fuzzy(0, shape.mask) if die < 112 else value
