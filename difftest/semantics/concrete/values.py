"""Values at run time.

    an integer or a float   an `int` holding its bits, or a `Fuzzy` if some are undef or poison
    a pointer               a `Pointer`, or a `Fuzzy`
    a vector or aggregate   a `list` of its members, never changed once built

*Undef* is a bit that may read differently at each use. *Poison* is stronger: it infects the whole scalar,
and nearly all that is computed from it. Branching on either is undefined behaviour.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, Final, NamedTuple, TypeAlias

Datum: TypeAlias = Any
"""Any of the above. The IR type says which, in a way that Python's types cannot follow."""


class UndefinedBehaviour(Exception):
    """The program did what the LangRef forbids. `value` is the operand at fault, if one is."""

    def __init__(self, reason: str, value: Datum = None) -> None:
        super().__init__(reason)
        self.reason = reason
        self.value = value


class Undecided(Exception):
    """The referee cannot follow this run, for the reason given."""


class Unmodelled(Undecided):
    """The run met a construct whose meaning the referee does not know. Another input is no way round that."""


class TooLong(Undecided):
    def __init__(self) -> None:
        super().__init__("a very long run")


PAGE: Final = 256


@dataclass(slots=True, eq=False)
class Block:
    """An allocated object. It holds no bytes, so that both runs can share those that come from outside."""

    name: str
    size: int
    """Where it ends. It begins at `start`."""
    align: int
    is_local: bool = False
    """Made by the run itself. Its address is the compiler's choice, so the source may not rely on it."""
    is_private: bool = False
    """No callee can reach it until it is given a pointer."""
    outlives_call: bool = True
    birth: int = 0
    """How many locals the run had made once it had made this one."""
    address: int = 0
    """Of offset 0. For a local, 0 until the address is needed."""
    start: int = 0
    is_constant: bool = False
    is_mergeable: bool = False
    """A constant whose address means nothing, so that an equal one may stand in for it."""
    is_writable: bool = False
    """It may be stored to even where the source does not."""
    is_heap: bool = False
    used: list[int] | None = None
    """If the object can be cut down to what the source needs of it: from where to where that is."""
    page: int = field(init=False)

    def __post_init__(self) -> None:
        is_small = not self.start and 0 < self.size <= (1 << 14 if self.is_local else 1 << 11)
        self.page = self.size if is_small else PAGE

    def use(self, start: int, end: int) -> None:
        if (used := self.used) and (start < used[0] or end > used[1]):
            self.used = [min(used[0], start), max(used[1], end)]


class Pointer(NamedTuple):
    """A place in an object. With no object (null, or made from an integer), `offset` is the address."""

    block: Block | None
    offset: int
    via: tuple[Any, ...] = ()
    """What it is based on: the `Grant` of each parameter that it came through, `WILD`, `NOWHERE`, and a
    number if it has been laundered."""


WILD: Final = "an integer"
NOWHERE: Final = "null"


@dataclass(frozen=True)
class Kind:
    """Of numbers, too many to list."""

    name: str
    has: Callable[[int], bool]

    def __contains__(self, bits: int) -> bool:
        return self.has(bits)


NOT_ZERO: Final = Kind("not zero", bool)


class Fuzzy:
    """A scalar with a mask of `undef` bits and one of `poison` bits; `bits` is 0 under both.

    Poison covers all of a scalar or none of it, unless an experiment has it otherwise. `origin` is the
    pointer to a local whose unknown address this integer is. In the source, `among` may rule out values that
    the masks allow.
    """

    __slots__ = ("among", "bits", "origin", "poison", "undef")

    def __init__(
        self,
        bits: int,
        undef: int,
        poison: int = 0,
        origin: Pointer | None = None,
        among: frozenset[int] | Kind | None = None,
    ) -> None:
        self.bits = bits
        self.undef = undef
        self.poison = poison
        self.origin = origin
        self.among = among


class Settled(Fuzzy):
    """In the source: one fixed value that the referee cannot predict, such as the result of `freeze`."""

    __slots__ = ()


POISON: Final = Fuzzy(0, 0, -1)
NULL: Final = Pointer(None, 0)


def scalar(bits: int, undef: int, poison: int = 0) -> Datum:
    """The value with these masks, which may overlap."""
    if undef or poison:
        return Fuzzy(bits & ~(undef | poison), undef & ~poison, poison)
    return bits


def masks(value: Datum) -> tuple[int, int, int]:
    """The bits, undef and poison of an integer or a float."""
    return (value, 0, 0) if value.__class__ is int else (value.bits, value.undef, value.poison)


def is_null(value: Datum) -> bool:
    return value.__class__ is Pointer and value.block is None and not value.offset


def either(first: Datum, second: Datum) -> Datum:
    """In the source: a number that stands for both of two, as one fixed value."""
    (bits, undef, poison), (other, other_undef, other_poison) = masks(first), masks(second)
    unknown = undef | other_undef | bits ^ other
    if poison or other_poison or not unknown:
        return POISON if poison or other_poison else bits
    among = first.among if undef and other_undef and first.among is second.among else None
    return Settled(bits & ~unknown, unknown, among=among)


def possibilities(value: Datum, most_bits: int = 3) -> list[int] | None:
    """Every integer that a scalar can be, if they are few and it is not poison."""
    bits, undef, poison = masks(value)
    if undef and isinstance(value.among, frozenset) and len(value.among) <= 1 << most_bits:
        return sorted(value.among)
    if poison or undef.bit_count() > most_bits:
        return None
    found = [bits]
    while undef:
        found += [each | undef & -undef for each in found]
        undef &= undef - 1
    return found


def rules_out(value: Datum, number: Datum) -> bool:
    """Whether more is known of a scalar than its masks say, by which it is not that number."""
    return (
        isinstance(value, Fuzzy)
        and number.__class__ is int
        and bool(value.among and number not in value.among)
    )


def signed(bits: int, width: int) -> int:
    return bits - (1 << width) if bits >> width - 1 else bits


def scalars(value: Datum) -> Iterator[Datum]:
    if value.__class__ is list:
        for member in value:
            yield from scalars(member)
    elif value is not None:
        yield value


def has_poison(value: Datum) -> bool:
    if value.__class__ is list:
        return any(map(has_poison, value))
    return isinstance(value, Fuzzy) and value.poison != 0


def is_well_defined(value: Datum) -> bool:
    """Free of undef and poison."""
    if value.__class__ is list:
        kinds = set(map(type, value))
        return all(map(is_well_defined, value)) if list in kinds else Fuzzy not in kinds
    return value.__class__ is not Fuzzy
