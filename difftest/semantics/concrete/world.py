"""One input while it is in use: the arguments, the memory outside the function, and what callees do.

A world is asked for each thing by name when a run first needs it, and remembers its answer, so both runs see
the same world whatever they ask for first. This class answers from an `Input`; its subclasses make answers
up.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, Final, NamedTuple, TypeVar

from difftest.ir.attributes import Attributes
from difftest.ir.datalayout import align_up
from difftest.ir.module import Argument, GlobalVariable
from difftest.ir.types import Type
from difftest.semantics.concrete.bytewise import NO_MARKS, ZEROS, Bytes, Bytewise, Pages
from difftest.semantics.concrete.display import show
from difftest.semantics.concrete.program import ROOMY
from difftest.semantics.concrete.shapes import Shape, Shapes
from difftest.semantics.concrete.values import POISON, Block, Datum, Fuzzy, Pointer, Unmodelled
from difftest.semantics.inputs import Input

T = TypeVar("T")

_IN_MEMORY: Final = ("byref", "sret", "inalloca", "preallocated")
"""Attributes that name a type, and so promise that the argument points at one."""
_TRAITS: Final = (
    "start",
    "size",
    "address",
    "align",
    "is_constant",
    "is_private",
    "is_mergeable",
    "is_writable",
    "is_heap",
    "outlives_call",
)


def may_be_poison(attributes: Attributes) -> bool:
    return attributes.keys().isdisjoint(("noundef", "dereferenceable", "byval", *_IN_MEMORY))


def number_in(attributes: Attributes, name: str) -> int:
    value = attributes.get(name)
    return value if isinstance(value, int) else 0


class Cell(NamedTuple):
    """Bytes that the outside put in an object, at first or `after` an event."""

    name: str
    after: str
    offset: int
    size: int
    data: Bytes
    shown: tuple[Shape, Datum] | None = None

    @property
    def key(self) -> str:
        return cell_key(self.name, self.after, self.offset)


def cell_key(name: str, after: str, offset: int) -> str:
    return f"{name}{offset:+}" + (after and f" after {after}")


class World:
    def __init__(self, shapes: Shapes, given: Input | None = None) -> None:
        self.shapes = shapes
        self.blocks: dict[str, Block] = {}
        self.facts: dict[str, Any] = {}
        """The values, and the decisions, that it has been asked for."""
        self.fact_shapes: dict[str, Shape] = {}
        self.cells: list[Cell] = []
        self.contents: dict[tuple[str, str], Pages] = {}
        """The cells of each object after each event, put together."""
        self._given = given.values if given else {}
        self.bits_enumerated = 8 if given else 3
        """In an unknown value. A search cannot afford as many as one input that is singled out."""
        self._free = 16
        if given:
            self._take(given)

    def place(self, block: Block) -> Block:
        """Give it an address, no better aligned than it must be and with a gap after it."""
        block.address = align_up(self._free - block.start + block.align, 2 * block.align) - block.align
        self._free = block.address + block.size + 8
        return block

    def add(self, block: Block) -> Block:
        """The object of that name: this one, unless the other run has made it already."""
        known = self.blocks.get(block.name)
        if known is None:
            known = self.blocks[block.name] = self.place(block)
        return known

    def find(self, address: int, *, create: bool) -> Block | None:
        for block in self.blocks.values():
            if block.start <= address - block.address <= block.size:
                return block
        # Any address that the source takes from its input may as well be that of an object.
        start = address - address % ROOMY
        if not create or not self._is_vacant(address) or start + 2 * ROOMY >> self.shapes.pointer.bits:
            return None
        if any(
            x.start - 2 * ROOMY <= start - x.address <= max(x.size, 2 * ROOMY) for x in self.blocks.values()
        ):
            return None
        block = Block(
            f"the object at {start:#x}", 2 * ROOMY, ROOMY, address=start, start=int(address > start == 0)
        )
        self.blocks[block.name] = block
        return block

    def _is_vacant(self, address: int) -> bool:
        return False

    def argument(self, argument: Argument) -> Datum:
        key, attributes, shapes = f"%{argument.name or argument.index}", argument.attributes, self.shapes
        if isinstance(copied := attributes.get("byval"), Type):
            align = number_in(attributes, "align") or shapes.layout.abi_align(copied)
            block = Block(f"*{key}", shapes[copied].stride, align, is_private=True, is_writable=True)
            block.outlives_call = False
            return Pointer(self.add(block), 0)
        for name in _IN_MEMORY if attributes else ():
            if isinstance(pointee := attributes.get(name), Type) and pointee.is_sized:
                size = max(shapes[pointee].size, number_in(attributes, "dereferenceable"))
                attributes = attributes | {"dereferenceable": size}
                if name == "sret":
                    attributes.setdefault("align", shapes.layout.abi_align(pointee))
        return self.value(key, shapes[argument.type], attributes)

    def value(self, key: str, shape: Shape, attributes: Attributes) -> Datum:
        """An argument or a callee's result, which suits the attributes."""
        known = self.fact_shapes.setdefault(key, shape)
        if known is not shape and (known.bits, known.lane.type.text) != (shape.bits, shape.lane.type.text):
            raise Unmodelled("a call changed its signature")
        if key not in self.facts:
            self.facts[key] = self.draw(key, shape, attributes)
        return self.facts[key]

    def decide(self, key: str, options: Sequence[T], *, afresh: bool = True) -> T:
        """The first option is the tamest, and stands if the question may not be put `afresh`."""
        if key not in self.facts:
            choice = self._given.get(key) or (self._choose(key, options) if afresh else options[0])
            self.facts[key] = None if choice == options[0] else choice
        found: T | None = self.facts[key]
        return options[0] if found is None else found

    def insist(self, key: str, choice: Any) -> None:
        self.facts[key] = choice

    def pick(self, count: int, mask: int) -> int:
        """Which bits of `mask` the target takes as set, in its `count`th use of something unspecified."""
        key = f"choice {count}"
        return (
            int(
                self.facts.setdefault(key, self._given[key])
                if key in self._given
                else self.decide("every choice", (0,))
            )
            & mask
        )

    def has_changed(self, name: str, variable: GlobalVariable) -> bool:
        """Whether earlier code has overwritten a global's initialiser."""
        return self.decide(f"{name} has changed", (False, True))

    def whole(self, block: Block) -> Bytes | None:
        """What an object from outside holds at first, if that is settled all at once."""
        return None

    def draw(self, key: str, shape: Shape, attributes: Attributes) -> Datum:
        return self._from_plain(shape, self._given[key]) if key in self._given else shape.zero()

    def draw_bytes(self, key: str, size: int) -> Bytes:
        """For memory that is read as no type."""
        return ZEROS

    def _choose(self, key: str, options: Sequence[T]) -> T:
        return options[0]

    def _take(self, given: Input) -> None:
        for name, traits in given.objects.items():
            self.blocks[name] = Block(name, **{"align": 16, **traits})
        low = [block for block in self.blocks.values() if block.address and block.name[0] == "@"]
        self._free = max(
            (block.address + block.size + 8 for block in low),
            default=1 << min(20, self.shapes.pointer.bits // 2),
        )
        for name, block in self.blocks.items():
            if "address" not in given.objects[name]:
                self.place(block)
        order = Bytewise(self.shapes.layout.big_endian, 0)
        for cell in given.memory:
            words = cell["bytes"].split()
            bits = order.literal(bytes.fromhex(cell["bytes"].replace("!!", "00")))[0]
            poison = order.literal(bytes(255 * (word == "!!") for word in words))[0]
            marks = {
                at: (size, self._from_plain(self.shapes.pointer, to))
                for at, size, to in cell.get("pointers", ())
            }
            data = bits, 0, poison, marks or NO_MARKS
            self.cells.append(Cell(cell["object"], cell.get("after", ""), cell["offset"], len(words), data))

    def _from_plain(self, shape: Shape, plain: Any) -> Datum:
        if isinstance(plain, str):
            return shape.poison() if plain == "poison" else shape.undef()
        if isinstance(plain, list):
            shapes = [shape.lane] * shape.count if shape.is_vector else [part for _, part in shape.members]
            return [self._from_plain(*pair) for pair in zip(shapes, plain, strict=True)]
        if isinstance(plain, dict):
            return Pointer(self.blocks[plain["object"]] if plain["object"] else None, plain["offset"])
        return plain & shape.mask

    def as_input(self) -> Input:
        order, usual = Bytewise(self.shapes.layout.big_endian, 1 << 62), Block("", -1, 0, address=-1)
        memory: list[dict[str, Any]] = []
        for name, after, offset, size, data, _ in self.cells:
            memory.append(
                {"object": name, "after": after, "offset": offset, "bytes": order.show(data, size, 0, size)}
            )
            if pointers := [[at, n, plain(to)] for at, (n, to) in data[3].items() if isinstance(to, Pointer)]:
                memory[-1]["pointers"] = pointers
        objects = {
            name: {
                trait: getattr(block, trait)
                for trait in _TRAITS
                if getattr(block, trait) != getattr(usual, trait)
            }
            for name, block in self.blocks.items()
        }
        values = {key: plain(value) for key, value in self.facts.items() if value is not None}
        return Input(values, objects, memory, self.shapes.vscale)

    def describe(self) -> Iterator[str]:
        """All but the arguments, for people."""
        order = Bytewise(self.shapes.layout.big_endian, 1 << 62)
        for key, value in self.facts.items():
            if key in self.fact_shapes and key[0] != "%":
                yield f"{key} gives {show(self.fact_shapes[key], value)}"
            elif value is not None and key[0] != "%" and "choice" not in key:
                yield key if value is True else f"{key}: {value}"
        for cell in self.cells:
            held = (
                show(*cell.shown) if cell.shown else order.show(cell.data, cell.size, 0, min(cell.size, 16))
            )
            yield f"{cell.key} holds {held}"
        for block in self.blocks.values():
            if block.used and block.used == [block.start, block.size]:
                yield f"{block.name} runs from byte {block.start} to {block.size}, at {block.address:#x}"


def plain(value: Datum) -> Any:
    """As an `Input` holds it."""
    if isinstance(value, Pointer):
        return {"object": value.block and value.block.name, "offset": value.offset}
    if isinstance(value, Fuzzy):
        return "poison" if value is POISON else "undef"
    return list(map(plain, value)) if isinstance(value, list) else value
