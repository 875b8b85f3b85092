"""Worlds that are made up to reach the code, and then to be as awkward as the source allows.

All in one is a hash of its seed and of the name of the thing asked for. Each thing is drawn either *calm*, as
programs usually meet it, or *wild*; the world's temper says how often.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any, Final, TypeVar

from difftest.ir.attributes import Attributes
from difftest.ir.datalayout import align_up
from difftest.ir.floats import double_bits, from_double, to_double
from difftest.ir.module import GlobalVariable
from difftest.ir.types import PPC_FP128, X86_FP80, FloatType
from difftest.semantics.concrete import floats, silent
from difftest.semantics.concrete.bytewise import NO_MARKS, Bytes
from difftest.semantics.concrete.constraints import float_classes
from difftest.semantics.concrete.effects import range_of
from difftest.semantics.concrete.program import INTERNAL
from difftest.semantics.concrete.recipes import Dice, Hints, Recipe
from difftest.semantics.concrete.shapes import Shape, Shapes
from difftest.semantics.concrete.values import NULL, POISON, Block, Datum, Fuzzy, Pointer, Undecided
from difftest.semantics.concrete.world import World, may_be_poison, number_in

T = TypeVar("T")

SPECIAL_FLOATS: Final = (
    0.0,
    -0.0,
    0.0,
    -0.0,
    1.0,
    -1.0,
    0.5,
    -2.5,
    2.0**31,
    -(2.0**31),
    2.0**63,
    *map(float, ("inf", "-inf", "nan", "nan", "-nan")),
)


def _object_name(key: str) -> str:
    return f"*{key}" if key[0] == "%" else f"*({key})"


class HostileWorld(World):
    def __init__(self, shapes: Shapes, recipe: Recipe, hints: Hints) -> None:
        super().__init__(shapes)
        self.recipe, self._temper, self._hints = recipe, recipe.temper, hints
        self.wild: set[str] = set()
        """The things that were drawn so. All the cells of an object count as one."""
        self.numbers: dict[str, tuple[int, int]] = {}
        """The integers drawn, each with its width."""
        self.keys: list[str] = []
        self._free = 1 << min(20, shapes.pointer.bits // 2)
        self._spans: Counter[int] = Counter()
        self._targets: list[tuple[Pointer, int]] = []
        """The pointers that others may alias, each with its address space."""
        for variable in hints.surveys[0].variables:
            self._add_global(variable)
        for name in hints.callees:
            self._targets.append(
                (Pointer(self.add(hints.source.describe(hints.source.globals[name], shapes)), 0), 0)
            )

    def _add_global(self, variable: GlobalVariable) -> None:
        block = self._hints.source.describe(variable, self.shapes)
        twin = self._hints.target.globals.get(block.name)
        if isinstance(twin, GlobalVariable) and variable.initializer is not None:  # LLVM may align it better.
            block.align = max(block.align, twin.align or 1)
        self.add(block)
        if variable.linkage not in (*INTERNAL, "extern_weak") and block.size and not block.is_mergeable:
            self._targets.append((Pointer(block, 0), variable.type.address_space))

    def _dice(self, key: str, size: int = 0) -> Dice:
        self.keys.append(key)
        return Dice(f"{self.recipe.seed} {self.recipe.salts.get(key, '')} {key}", size)

    def _is_wild(self, dice: Dice, key: str, kind: str, percent: int) -> bool:
        """What has often spoilt a run is wild less often."""
        if not percent and key not in self.recipe.salts:
            dice.below(100)
            return False
        group = kind + (
            key if key[0] == "%" else key.partition("+")[0].rpartition(" to ")[2].partition(" on ")[0]
        )
        if key in self.recipe.salts:
            percent = 50 if kind == "number " else max(percent, 30 if kind == "poison " else 15)
        elif percent:
            percent = max(percent * 3 // (3 + max(self._hints.spoilt[group], 0)), percent // 8)
        if dice.below(100) >= percent:
            return False
        self.wild.add(group)
        return True

    def _is_vacant(self, address: int) -> bool:
        return True

    def has_changed(self, name: str, variable: GlobalVariable) -> bool:
        key = f"{name} has changed"
        if key not in self.facts:
            self.insist(
                key,
                self._dice(key).chance(
                    60 if variable.initializer and not getattr(variable.initializer, "is_zero", False) else 90
                )
                or None,
            )
        return bool(self.facts[key])

    def _choose(self, key: str, options: Sequence[T]) -> T:
        if key in self.recipe.pins:
            return self.recipe.pins[key] if self.recipe.pins[key] in options else options[0]
        dice, percent = self._dice(key), self._temper.callees
        if key.endswith((silent.FATE, " fail")):
            percent = percent // 4 if self.recipe.seed % 3 == 0 else 0
        if len(options) == 1 or not self._is_wild(dice, key, "deed " + key[-8:], percent):
            return options[0]
        return dice.among(options[1:])

    def pick(self, count: int, mask: int) -> int:
        key = f"choice {count}"
        if key not in self.facts:
            dice, style = (
                self._dice(key if count < 20 else "a late choice", mask.bit_length() // 8),
                self.recipe.seed % 4,
            )
            own = self._wild_integer(dice, mask.bit_length() or 1) if style & 1 else dice.below(mask + 1)
            self.facts[key] = (dice.among((0, mask)) if style == 0 else own) & mask or None
        return int(self.facts[key] or 0) & mask

    def draw(self, key: str, shape: Shape, attributes: Attributes) -> Datum:
        if shape.is_scalar:
            return self._scalar(key, shape, attributes)
        keys = (f"{key}[{index}]" for index in range(shape.scalar_count))
        return shape.build(lambda lane: self._scalar(next(keys), lane, attributes))

    def draw_bytes(self, key: str, size: int) -> Bytes:
        """They may later be read as anything, so each word is a pointer, a small number or noise."""
        dice, word = self._dice(key, size), self.shapes.pointer
        style = dice.below(3)
        if style == 0 and size <= 64 and not size % word.size and word.bits == word.index_bits:
            places = {at: self._new_object(f"{key}[{at}]", word, 16, 0) for at in range(0, size, word.size)}
            order: Any = "big" if self.shapes.layout.big_endian else "little"
            data = b"".join(block.address.to_bytes(word.size, order) for block in places.values())
            return (
                int.from_bytes(data, order),
                0,
                0,
                {at: (word.size, Pointer(block, 0)) for at, block in places.items()},
            )
        small = int.from_bytes(b"\0\0\0\7" * (size // 4 + 1), "big") if style == 1 and size > 3 else -1
        return dice.below(1 << 8 * size) & small, 0, 0, NO_MARKS

    def _scalar(self, key: str, shape: Shape, attributes: Attributes) -> Datum:
        dice, temper, is_argument = self._dice(key, shape.size), self._temper, key[0] == "%"
        if key in self.recipe.pins and not shape.is_pointer:
            self.numbers[key] = self.recipe.pins[key] & shape.mask, shape.bits
            return self.numbers[key][0]
        if (
            (temper.poison or key in self.recipe.salts)
            and may_be_poison(attributes)
            and "captures" not in attributes  # What it is to capture poison is not settled.
            and self._is_wild(dice, key, "poison ", temper.poison // (2 if "+" in key else 1))
        ):
            return Fuzzy(0, shape.mask) if is_argument and dice.chance(35) else POISON
        if shape.is_pointer:
            return self._pointer(dice, key, shape, attributes)
        if not shape.bits:
            return 0
        is_wild = self._is_wild(dice, key, "number ", temper.arguments if is_argument else temper.memory)
        if isinstance(shape.type, FloatType):
            return self._float(dice, key, shape.type, is_wild, attributes)
        bits = (
            self._wild_integer(dice, shape.bits)
            if is_wild
            else self._calm_integer(dice, shape.bits, is_argument)
        ) & shape.mask
        if "range" in attributes:
            low, count = range_of(attributes["range"], shape.bits)
            if count and (bits - low) & shape.mask >= count:
                bits = low + dice.among((0, count - 1, bits % count)) & shape.mask
        self.numbers[key] = bits, shape.bits
        return bits

    def _count(self, dice: Dice) -> int:
        """A trip count near a multiple of what one turn of a vector loop handles."""
        hints = self._hints
        step = max(hints.steps) if dice.chance(70) else dice.among(hints.steps)
        if hints.lanes and dice.chance(80):
            step = max(step, max(hints.lanes) * self.shapes.vscale * dice.among((1, 1, 2, 4)))
        step = max(min(step, 256), 2)
        return max(
            step * dice.among((1, 1, 2, 2, 3) if step < 32 else (1, 1, 2))
            + dice.among((-1, 0, 1, 1, 2, 3, dice.below(step), step - 1)),
            1,
        )

    def _calm_integer(self, dice: Dice, width: int, is_argument: bool) -> int:
        if width == 1:
            return dice.below(2)
        if is_argument and (self.recipe.seed == 0 or dice.chance(60)):
            return self._count(dice)
        if self._hints.compared and dice.chance(25) and abs(near := dice.among(self._hints.compared)) < 300:
            return max(near + dice.among((-1, 0, 0, 1)), 0)
        return dice.below(dice.among((3, 10, 10, 40)))

    def _wild_integer(self, dice: Dice, width: int) -> int:
        style, hints, top = dice.below(16), self._hints, 1 << width - 1
        nudge = dice.among((0, 0, 0, 1, -1))
        if style < 3 and hints.compared:
            return int(dice.among(hints.compared) + nudge)
        if style < 5 and hints.numbers:
            first, second = dice.among(hints.numbers), dice.among(hints.numbers)
            return int(
                dice.among(
                    (
                        first,
                        first,
                        -first,
                        ~first,
                        first - second,
                        first ^ second,
                        top - first,
                        1 << first % width,
                    )
                )
                + nudge
            )
        if style < 7 and (earlier := list(self.numbers.values())[-8:]):
            other = dice.among(earlier)[0]
            return dice.among((other, other, other, -other, ~other)) + nudge
        if style < 11:
            return dice.among((0, 0, 1, -1, -1, top, top, top - 1, top - 1, top + 1, -2, width, width - 1))
        if style < 13:
            return dice.among((1, -1)) * dice.among((1 << dice.below(width), dice.below(20))) + nudge
        return dice.below(2 * top)

    def _float(self, dice: Dice, key: str, type: FloatType, is_wild: bool, attributes: Attributes) -> int:
        banned = float_classes(str(attributes["nofpclass"])) if "nofpclass" in attributes else []
        for attempt in range(8):
            bits = self._wild_float(dice, type) if is_wild or attempt else self._calm_float(dice, type)
            if not banned or floats.classify(type, bits) not in banned:
                break
            dice = self._dice(f"{key} again {attempt}", type.bits // 8)
        return bits

    def _calm_float(self, dice: Dice, type: FloatType) -> int:
        """Where arithmetic may be rearranged, sums of these are exact, and in some worlds products too."""
        if self.recipe.seed % 2 and not self._hints.surveys[0].flags:
            number = (dice.below(2000) - 1000) / dice.among((7, 77, 777))
        elif self.recipe.seed % 2 == 0:
            number = dice.below(8) + 1.0
        else:
            number = (
                dice.among((1.0, -1.0, 1.0, -1.0, 2.0, 0.5))
                if self.recipe.seed % 4 == 1
                else dice.below(17) - 8.0
            )
        return from_double(type, double_bits(number))

    def _wild_float(self, dice: Dice, type: FloatType) -> int:
        style, sign = dice.below(10), dice.below(2) << type.bits - 1
        is_plain = type not in (PPC_FP128, X86_FP80)
        if style < 2 and self._hints.floats:
            other, bits = dice.among(self._hints.floats)
            bits = bits if other is type else from_double(type, to_double(other, bits))
            return int(bits + dice.among((0, 0, 1, -1)) * is_plain) % (1 << type.bits)
        if style < 6:
            return from_double(type, double_bits(dice.among(SPECIAL_FLOATS)))
        if style < 7 and is_plain:
            infinity, least_normal = (
                (1 << type.exponent_bits) - 1 << type.fraction_bits,
                1 << type.fraction_bits,
            )
            return sign | dice.among(
                (1, least_normal - 1, least_normal, infinity - 1, infinity - 1, infinity + 1)
            )
        if style < 8 and is_plain:
            return dice.below(1 << type.bits)
        return from_double(type, double_bits((dice.below(60_000) - 30_000) / dice.among((77, 77, 2, 1))))

    def _pointer(self, dice: Dice, key: str, shape: Shape, attributes: Attributes) -> Pointer:
        temper, space = self._temper, getattr(shape.type, "address_space", 0)
        if attributes.keys().isdisjoint(("nonnull", "dereferenceable")):
            is_link = key.count("*") > 1  # Chains of pointers must end.
            if self._is_wild(dice, key, "null ", temper.pointers // 2) or (
                is_link and dice.chance(8 * key.count("*"))
            ):
                return NULL
        least = number_in(attributes, "align") or 1
        align = max(least, min(self._hints.surveys[0].align, 1 << shape.index_bits // 3))
        if self._is_wild(dice, key, "alignment ", temper.pointers):
            align = max(least, dice.among((1, 1, 2, 4, 8, 16, 64, 4096 if shape.index_bits > 16 else 1)))
        is_alone = "noalias" in attributes
        others = [pointer for pointer, other in self._targets[-12:] if other == space]
        other_end, direction = self._hints.ranges.get(_object_name(key), ("", 0))
        if other_end in self.blocks and not is_alone and dice.chance(90):
            pointer = Pointer(
                self.blocks[other_end],
                direction * (self._count(dice) - dice.below(2)) * dice.among(self._hints.strides),
            )
        elif others and not is_alone and self._is_wild(dice, key, "alias ", temper.aliasing):
            pointer = self._near(dice, dice.among(others), align)
        else:
            block = self._new_object(key, shape, align, dice.below(4))
            block.is_private, block.is_writable = (
                is_alone,
                not attributes.keys().isdisjoint(("writable", "sret")),
            )
            if is_alone and key[0] != "%":  # A new allocation.
                block.is_heap, block.is_writable, block.outlives_call = True, True, False
            pointer = Pointer(block, 0)
        if not is_alone:
            self._targets.append((pointer, space))
            if pointer.block and "writable" in attributes:
                pointer.block.is_writable = True
        return pointer

    def _near(self, dice: Dice, other: Pointer, align: int) -> Pointer:
        block, stride = other.block, dice.among(self._hints.strides)
        assert block is not None
        count = dice.among(
            (
                0,
                0,
                1,
                -1,
                dice.below(9),
                -dice.below(9),
                self._count(dice),
                self._count(dice),
                -self._count(dice),
            )
        )
        offset = other.offset + count * dice.among((stride, stride, stride, align))
        offset = (
            align_up(block.address + offset, min(align, stride & -stride) if dice.chance(30) else align)
            - block.address
        )
        return Pointer(block, offset if block.used or 0 <= offset < block.size else 0)

    def _new_object(self, key: str, shape: Shape, align: int, spread: int) -> Block:
        """It reaches far both ways from where the pointer points. The search cuts it down afterwards."""
        width = shape.index_bits
        reach = 1 << min(width - 11 if width > 16 else width - 7, 36) if width > 8 else 1
        self._spans[width] += 1
        base = (1 << width - 3) * (5 if self.recipe.seed % 5 == 4 else 1) + 4 * reach * self._spans[width]
        if base + 2 * reach >> width:
            raise Undecided("more objects than the address space holds")
        address = align_up(base, 2 * align) + align * (2 * spread + 1)
        name = _object_name(key)
        self.blocks[name] = Block(name, reach, align, address=address, start=-reach, used=[0, 0])
        return self.blocks[name]
