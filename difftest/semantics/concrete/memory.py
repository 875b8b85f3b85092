"""The objects of one run, and the conversion between values and bytes.

A run keeps only what it has written. The rest of an object from outside is asked of the world when it is
first read, as the type that it is read as. A callee overwrites a whole object by giving it a new *epoch*, the
name under which the world is asked from then on.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, NamedTuple, TypeAlias

from difftest.ir.attributes import Attributes
from difftest.ir.types import Type
from difftest.semantics.concrete.bytewise import (
    NO_MARKS,
    Bytes,
    Bytewise,
    Pages,
    poisoned,
    require_small,
    uninitialised,
    unset,
)
from difftest.semantics.concrete.shapes import Shape
from difftest.semantics.concrete.values import (
    PAGE,
    POISON,
    WILD,
    Block,
    Datum,
    Fuzzy,
    Pointer,
    Settled,
    Undecided,
    masks,
    scalar,
)
from difftest.semantics.concrete.world import Cell, World, cell_key

MAX_WORK: Final = 400_000
"""For one run of the source."""
_POINTERS_KEPT: Final = 6
_NO_PAGES: Final[Pages] = {}


Image: TypeAlias = Bytes | Callable[[int, int], Bytes]
"""What an object holds at first: all of it, or a way to get so many bytes from an offset."""


class Snapshot(NamedTuple):
    pages: Pages
    epoch: str | None
    """"" at first; None for a local that no callee has written."""


class Memory(Bytewise):
    def __init__(self, world: World, is_source: bool, initialiser: Callable[[Block], Image | None]) -> None:
        super().__init__(world.shapes.layout.big_endian, MAX_WORK if is_source else 4 * MAX_WORK)
        self.world = world
        self.is_source = is_source
        self.written: dict[Block, Pages] = {}
        self.dead: set[Block] = set()
        self.addressed_locals: list[Block] = []
        self.captured: dict[Block, Pointer] = {}
        """Pointers that a callee has kept, so that later ones can use them."""
        self.has_held_poison = False
        self.poisons_padding = False
        self.keeps_high_bits = False
        """Store zeros, not undef, above a value that does not fill its last byte. For experiments."""
        self._initialiser = initialiser
        self._initial: dict[Block, Image | None] = {}
        self._epochs: dict[Block, str] = {}
        self._public_epoch = ""

    def epoch(self, block: Block) -> str | None:
        if block in self._epochs:
            return self._epochs[block]
        return None if block.is_local else "" if block.is_private or block.is_constant else self._public_epoch

    def snapshot(self, block: Block) -> Snapshot:
        return Snapshot(dict(self.written.get(block, _NO_PAGES)), self.epoch(block))

    def is_untouched(self, block: Block, offset: int, size: int) -> bool:
        """Whether these bytes are all still as the outside left them."""
        data = self.get(self.written.get(block, _NO_PAGES), block.page, offset, size, unset)
        return self.epoch(block) is not None and (data[1] & data[2]).bit_count() == 8 * size

    def pointers_in(self, block: Block, *, or_null: bool = False) -> list[Pointer]:
        """Those that the run has stored there."""
        pages = self.written.get(block, _NO_PAGES).values()
        return [
            to
            for page in pages
            for _, to in page[3].values()
            if isinstance(to, Pointer) and (to.block or or_null)
        ]

    def read(
        self,
        block: Block,
        offset: int,
        size: int,
        shape: Shape | None = None,
        attributes: Attributes | None = None,
    ) -> Bytes:
        """`shape` and `attributes` say what would suit bytes that the world has yet to supply."""
        pages = self.written.get(block, _NO_PAGES)
        if block.is_local and block not in self._epochs:
            if block.size == block.page and pages:
                return self.slice(pages[0], block.page, offset, size)
            return self.get(pages, block.page, offset, size, uninitialised)
        if not pages and size:
            return self.supplied(
                block, self.epoch(block) or "", offset, require_small(size), shape, attributes
            )
        data = self.get(pages, block.page, offset, size, unset)
        if data[1] & data[2]:
            return self.overlay(
                data, self.supplied(block, self.epoch(block) or "", offset, size, shape, attributes), size
            )
        return data

    def supplied(
        self,
        block: Block,
        epoch: str,
        offset: int,
        size: int,
        shape: Shape | None = None,
        attributes: Attributes | None = None,
    ) -> Bytes:
        """What the outside put there."""
        if not epoch and (whole := self._whole(block)):
            return whole(offset, size) if callable(whole) else self.slice(whole, block.size, offset, size)
        world, name = self.world, "a local" if block.is_local else block.name
        pages = world.contents.get((name, epoch))
        if pages is None:
            pages = world.contents[name, epoch] = {}
            for cell in world.cells:
                if cell[:2] == (name, epoch):
                    self.put(pages, PAGE, cell.offset, cell.size, cell.data, unset)
        data = self.get(pages, PAGE, offset, size, unset)
        if data[1] & data[2]:
            key, shown = cell_key(name, epoch, offset), None
            if shape and not shape.is_aggregate:
                shown = shape, world.draw(key, shape, attributes or {})
                bits, undef, poison, marks = self.encode(*shown)
                fresh = (bits, 0, poison and poison | undef, NO_MARKS if shape.bits & 7 else marks)
            else:
                fresh = world.draw_bytes(key, size)
            data = self.overlay(data, fresh, size)
            self.put(pages, PAGE, offset, size, data, unset)
            world.cells.append(Cell(name, epoch, offset, size, data, shown if data is fresh else None))
        return data

    def _whole(self, block: Block) -> Image | None:
        if block not in self._initial:
            # An experiment with stores must leave initialisers as they are.
            kept, self.keeps_high_bits = self.keeps_high_bits, False
            self._initial[block] = self._initialiser(block) or self.world.whole(block)
            self.keeps_high_bits = kept
        return self._initial[block]

    def write(self, block: Block, offset: int, size: int, data: Bytes) -> None:
        if size > 256:
            self.spend(size >> 8)
        if data[2]:
            self.has_held_poison = True
        pages = self.written.get(block)
        if pages is None:
            pages = self.written[block] = {}
        blank = uninitialised if block.is_local and block not in self._epochs else unset
        if block.is_local and block.size == block.page:
            pages[0] = self.splice(pages.get(0) or blank(block.page), block.page, offset, size, data)
        else:
            self.put(pages, block.page, offset, size, data, blank)

    def capture(self, pointer: Pointer) -> None:
        """Callees remember only the latest few, which bounds what each later call costs."""
        assert pointer.block is not None
        self.captured[pointer.block] = pointer
        if len(self.captured) > _POINTERS_KEPT:
            del self.captured[next(iter(self.captured))]

    def forget(self, block: Block) -> None:
        """Make a local uninitialised again."""
        self.written.pop(block, None)
        self._epochs.pop(block, None)

    def overwrite(self, block: Block, epoch: str) -> None:
        self.written.pop(block, None)
        self._epochs[block] = epoch

    def overwrite_public(self, epoch: str, *, spare_written: bool = False) -> None:
        """Every object that anyone may reach."""
        self._public_epoch = epoch
        self._epochs = {block: old for block, old in self._epochs.items() if block.is_private}
        if not spare_written:
            self.written = {block: pages for block, pages in self.written.items() if block.is_private}

    def address(self, pointer: Pointer, shape: Shape) -> Datum:
        """The pointer as an integer of its own width."""
        block, offset, _ = pointer
        if block is None:
            return offset & shape.mask
        if block.is_local and self.is_source:
            return Settled(0, shape.mask, origin=pointer)
        if block.is_local and not block.address:
            self.addressed_locals.append(self.world.place(block))
        if block.address + block.size >> shape.index_bits and not block.start:
            raise Undecided("more objects than the address space holds")
        return block.address + offset & (1 << shape.index_bits) - 1

    def resolve(self, pointer: Pointer, *, create: bool = False, even_null: bool = False) -> Pointer:
        """With the object filled in, for a pointer made from an address that lies in one."""
        if pointer.block is not None or not (pointer.offset or even_null):
            return pointer
        address = pointer.offset
        self.spend(len(self.addressed_locals) + len(self.world.blocks))
        local = (block for block in self.addressed_locals if 0 <= address - block.address <= block.size)
        block = next(local, None) or self.world.find(address, create=create and self.is_source)
        return pointer if block is None else Pointer(block, address - block.address, (WILD,))

    def join(self, lanes: list[Datum], width: int) -> tuple[int, int, int]:
        """The masks of the integer that a vector is bitcast to."""
        bits = undef = poison = 0
        for lane in lanes if self.big_endian else reversed(lanes):
            bits, undef, poison = bits << width, undef << width, poison << width
            if lane.__class__ is int:
                bits |= lane
            else:
                bits |= lane.bits
                undef |= lane.undef
                poison |= lane.poison & (1 << width) - 1
        return bits, undef, poison

    def split(self, bits: int, undef: int, poison: int, shape: Shape) -> list[Datum]:
        """The lanes of a vector, or the one of a scalar. A poison bit spoils its lane."""
        width, mask = shape.lane.bits, shape.lane.mask
        shifts = range(0, shape.bits, width)
        lanes: list[Datum]
        if undef or poison:
            lanes = [
                POISON if poison >> shift & mask else scalar(bits >> shift & mask, undef >> shift & mask)
                for shift in shifts
            ]
        else:
            lanes = [bits >> shift & mask for shift in shifts]
        return lanes[::-1] if self.big_endian else lanes

    def encode(self, shape: Shape, value: Datum) -> Bytes:
        """What a store writes."""
        if value.__class__ is int and not shape.bits & 7:
            return value, 0, 0, NO_MARKS
        if shape.is_aggregate:
            data = poisoned(shape.size) if self.poisons_padding else uninitialised(shape.size)
            for (offset, member), part in zip(shape.members, value, strict=True):
                data = self.splice(data, shape.size, offset, member.size, self.encode(member, part))
            return data
        lane = shape.lane
        lanes = list(value) if shape.is_vector else [value]
        marks: dict[int, tuple[int, Pointer | Type]] = {}
        for index, part in enumerate(lanes):
            if part.__class__ is Pointer:
                marks[index * lane.size] = lane.size, part
                lanes[index] = self.address(part, lane)
            elif part.__class__ is Settled and part.origin:
                marks[index * lane.size] = lane.size, part.origin
        bits, undef, poison = self.join(lanes, lane.bits)
        if shape.bits & 7:
            marks = {0: (shape.size, shape.type)}
            spare = (1 << 8 * shape.size) - 1 - shape.mask
            if poison and self.is_source:
                poison |= spare
            elif not self.keeps_high_bits:
                undef |= spare
        return bits, undef, poison, marks

    def decode(self, shape: Shape, data: Bytes, is_typed: bool = False) -> Datum:
        """What a load reads. `is_typed` says that the bytes were stored as this very type."""
        bits, undef, poison, marks = data
        if shape.is_aggregate:
            return [
                self.decode(member, self.slice(data, shape.size, offset, member.size))
                for offset, member in shape.members
            ]
        if shape.bits & 7:
            if self.is_source and not is_typed and marks.get(0) != (shape.size, shape.type):
                # The LangRef defines such a load only after a store of the same type.
                return shape.poison() if poison else shape.undef()
            bits, undef, poison = bits & shape.mask, undef & shape.mask, poison & shape.mask
        lane = shape.lane
        if not (undef or poison or shape.is_vector or lane.is_pointer):
            return bits
        lanes = self.split(bits, undef, poison, shape)
        if (marks or lane.is_pointer) and not lane.bits & 7:
            lanes = [self._marked(lane, part, marks.get(i * lane.size)) for i, part in enumerate(lanes)]
        elif lane.is_pointer:
            lanes = [self._marked(lane, part, None) for part in lanes]
        return lanes if shape.is_vector else lanes[0]

    def _marked(self, shape: Shape, value: Datum, mark: tuple[int, Pointer | Type] | None) -> Datum:
        if mark and mark[0] == shape.size and isinstance(mark[1], Pointer):
            if shape.is_pointer:
                return mark[1]
            if isinstance(value, Fuzzy):
                return Settled(*masks(value), origin=mark[1])
        return Pointer(None, value) if shape.is_pointer and value.__class__ is int else value
