"""What the generator knows about the function so far.

This is how cases stay well defined without being run: a read is aimed at bytes that were written, and a
pointer that went through memory is followed only if it is certain to be the one that comes back.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple, TypeAlias

from difftest.ir.types import PointerType, Type

_TRACKED_BYTES = 8192


@dataclass(slots=True, eq=False)
class Allocation:
    """An alloca, a global, or the memory behind a pointer argument."""

    size: int
    needs_writing: bool
    """Whether its bytes should be written before they are read."""
    is_constant: bool = False


class Place(NamedTuple):
    allocation: Allocation
    offset: int


class Access(NamedTuple):
    """A typed piece of a region."""

    offset: int
    type: Type


_ALLOCATION = attrgetter("allocation")

Style: TypeAlias = Callable[..., Access]
"""A way to choose the pieces of a region that loads and stores touch; see `shapes`."""


@dataclass(slots=True, eq=False)
class Region:
    """A pointer to `size` usable bytes, laid out as `type`, which start at one of `places`.

    The pointer is an allocation itself, or a view of some: a select, a phi, a cast or a variable index. All
    actions work on regions, so whatever can be done to an alloca can be done through any view of it.
    """

    pointer: str
    pointer_type: PointerType
    type: Type
    size: int
    align: int
    places: tuple[Place, ...]
    styles: tuple[Style, ...] = ()
    history: list[Access] = field(default_factory=list)
    """The pieces that have been chosen so far. Later accesses often return to them."""

    @property
    def typed(self) -> str:
        return f"{self.pointer_type.text} {self.pointer}"

    @property
    def is_writable(self) -> bool:
        return not any(place.allocation.is_constant for place in self.places)

    @property
    def reach(self) -> int:
        """The bytes from the pointer to the end of its allocation, or 0 if it may lie outside that."""
        return min(base.size - start if 0 <= start < base.size else 0 for base, start in self.places)

    def may_lie_in(self, allocation: Allocation) -> bool:
        return allocation in map(_ALLOCATION, self.places)


def either(regions: Sequence[Region], pointer: str) -> Region:
    """The view through a pointer that is one of several, all of one pointer type."""
    smallest = min(regions, key=lambda region: region.size)
    return Region(
        pointer,
        smallest.pointer_type,
        smallest.type,
        smallest.size,
        min(region.align for region in regions),
        tuple(dict.fromkeys(place for region in regions for place in region.places)),
    )


class Value(NamedTuple):
    type: Type
    text: str
    is_defined: bool = False
    """Whether it is certain to be free of undef and poison."""
    target: Region | None = None
    """What it points to, if it is known to be a usable pointer."""

    def __str__(self) -> str:
        return f"{self.type.text} {self.text}"


def _span(offset: int, size: int) -> int:
    """A bit for each byte."""
    return (1 << min(size, _TRACKED_BYTES)) - 1 << offset if 0 <= offset < _TRACKED_BYTES else 0


@dataclass(slots=True)
class Knowledge:
    """What holds at one point of the function, on every path to it."""

    regions: list[Region] = field(default_factory=list)
    values: list[Value] = field(default_factory=list)
    written: dict[Allocation, int] = field(default_factory=dict)
    contents: dict[Place, tuple[int, Value]] = field(default_factory=dict)
    """The size and value of stores that nothing has touched since."""

    def copy(self) -> Knowledge:
        return Knowledge(list(self.regions), list(self.values), dict(self.written), dict(self.contents))

    def unwritten(self, region: Region, offset: int, size: int) -> int:
        """How many of these bytes may never have been written."""
        most = 0
        for allocation, start in region.places:
            if allocation.needs_writing:
                missing = _span(start + offset, size) & ~self.written.get(allocation, 0)
                most = max(most, missing.bit_count())
        return most

    def content(self, region: Region, access: Access) -> Value | None:
        """What a load would return, if that is known."""
        value = _merge([self.contents.get(Place(base, at + access.offset)) for base, at in region.places])
        return value if value and value.type is access.type else None

    def write(self, region: Region, offset: int, size: int, value: Value | None = None) -> None:
        for allocation, start in region.places:
            begin = start + offset
            for place, (length, _) in list(self.contents.items()):
                if place.allocation is allocation and begin - length < place.offset < begin + size:
                    del self.contents[place]
            if len(region.places) == 1:
                self.written[allocation] = self.written.get(allocation, 0) | _span(begin, size)
                if value:
                    self.contents[Place(allocation, begin)] = (size, value)

    def wipe(self, region: Region) -> None:
        """The region's bytes are uninitialised again."""
        self.write(region, 0, region.size)
        self.written[region.places[0].allocation] = 0

    def retire(self, slot: Region) -> None:
        """Drop every way to reach a slot whose lifetime is over."""
        dead = slot.places[0].allocation
        self.regions = [region for region in self.regions if not region.may_lie_in(dead)]
        self.values = [each for each in self.values if not (each.target and each.target.may_lie_in(dead))]
        self.contents = {
            place: (size, value)
            for place, (size, value) in self.contents.items()
            if place.allocation is not dead and not (value.target and value.target.may_lie_in(dead))
        }

    def after(self, arms: Sequence[Knowledge]) -> Knowledge:
        """What holds where `arms` meet, if all of them started from here."""
        merged = Knowledge(list(self.regions), list(self.values), dict(arms[0].written))
        for arm in arms[1:]:
            merged.written = {base: mask & arm.written.get(base, 0) for base, mask in merged.written.items()}
        for place, (size, _) in arms[0].contents.items():
            if value := _merge([arm.contents.get(place) for arm in arms]):
                merged.contents[place] = (size, value)
        return merged


def _merge(candidates: Sequence[tuple[int, Value] | None]) -> Value | None:
    """What is true of a value that is one of these contents. Its text means nothing."""
    first = candidates[0]
    if first is None or candidates.count(first) == len(candidates):
        return first and first[1]
    values = [entry[1] for entry in candidates if entry and entry[1].type is first[1].type]
    if len(values) < len(candidates):
        return None
    targets = [value.target for value in values if value.target]
    known = len(targets) == len(values) and len({target.pointer_type for target in targets}) == 1
    target = either(targets, "") if known else None
    return Value(values[0].type, "", all(value.is_defined for value in values), target)


def renamed(region: Region, pointer: str, pointer_type: PointerType | None = None) -> Region:
    """The same memory, reached through another pointer."""
    shape = region.type, region.size, region.align, region.places, region.styles, region.history
    return Region(pointer, pointer_type or region.pointer_type, *shape)
