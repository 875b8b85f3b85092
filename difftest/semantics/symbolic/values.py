"""Values as formulas, and the choices that a run makes where the LangRef allows several results.

A value is a flat list of lanes, whatever its type. Undef is a *loose* choice, which each use makes anew.
`freeze` and the payload of a NaN are *fixed* choices, made once.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Final, NamedTuple, TypeAlias

from difftest.semantics.concrete.shapes import Shape
from difftest.semantics.symbolic.rewriting import rewrite
from difftest.semantics.symbolic.terms import FALSE, Term, const, eq, ite, node

MAX_LANES: Final = 256
MAX_BYTES: Final = 2048
"""In one access, or in a constant whose contents count."""
_MAX_CHOICES: Final = 6000
_MAX_RENEWED: Final = 50_000
"""Terms. Each use copies all that a value came from, so a chain costs the square of its length."""

TAG_BITS: Final = 16
NOWHERE: Final = const(0, TAG_BITS)
"""The provenance of null and of undef, which gives access to nothing."""
WILD: Final = const(1, TAG_BITS)
"""That of an integer: a pointer made from one reaches whatever lies at its address."""


class Unproved(Exception):
    """The prover can go no further, for the reason given."""


class Lane(NamedTuple):
    """One scalar. The bits of a pointer are its address, and `tag` is its provenance."""

    bits: Term
    poison: Term = FALSE
    tag: Term = WILD

    def spoilt(self, condition: Term) -> Lane:
        return Lane(self.bits, self.poison | condition, self.tag)

    def differs_from(self, wanted: Lane) -> Term:
        """Poison allows anything, and a pointer that reaches nothing allows any other with its address."""
        is_elsewhere = ~eq(wanted.tag, NOWHERE) & ~eq(self.tag, wanted.tag)
        return ~wanted.poison & (self.poison | ~eq(self.bits, wanted.bits) | is_elsewhere)


Lanes: TypeAlias = list[Lane]


def either(condition: Term, first: Lane, second: Lane) -> Lane:
    return Lane(*(ite(condition, a, b) for a, b in zip(first, second, strict=True)))


def scalars_of(shape: Shape) -> list[Shape]:
    """The shape of each lane."""
    if shape.scalar_count > MAX_LANES:
        raise Unproved("a value with very many lanes")
    if shape.is_aggregate:
        return [lane for _, member in shape.members for lane in scalars_of(member)]
    if not shape.lane.bits or shape.lane.bits > 1024:
        raise Unproved(f"the type {shape.lane.type}")
    return [shape.lane] * shape.count


def require_address(shape: Shape) -> None:
    """A pointer with more bits than its address may only be passed on."""
    if shape.is_pointer and shape.index_bits != shape.bits:
        raise Unproved("a pointer that is wider than its index")


class Choice(NamedTuple):
    """Where a choice comes from, by which one of the source's is matched with one of the target's."""

    origin: Hashable
    """The input whose undef bits it picks, or a word for its kind."""
    path: frozenset[Hashable]
    """Traits of the instructions that it has passed through."""


class Choices(dict[Term, Choice]):
    def __init__(self, side: str) -> None:
        super().__init__()
        self._side, self._renewed = side, 0
        self.place: frozenset[Hashable] = frozenset()
        """Traits of the instruction being run."""

    def make(self, kind: str, width: int, origin: Hashable, path: frozenset[Hashable] = frozenset()) -> Term:
        """`kind` is "loose" or "fixed"."""
        if len(self) > _MAX_CHOICES:
            raise Unproved("too many uses of values that may be undef")
        term = node(kind, (), width, f"{self._side} {len(self)}")
        self[term] = Choice(origin, path | self.place)
        return term

    def renew(self, value: Lanes, kind: str, traits: frozenset[Hashable] = frozenset()) -> Lanes:
        """The value with each of its loose choices made again."""
        return _rewrite(
            value,
            lambda old: self.make(kind, old.width, self[old].origin, self[old].path | traits),
            self._spend,
        )

    def _spend(self, terms: int) -> None:
        self._renewed += terms
        if self._renewed > _MAX_RENEWED:
            raise Unproved("too many uses of values that may be undef")


def settled(value: Lanes, pick: int = 0) -> Lanes:
    return _rewrite(value, lambda old: const(pick, old.width))


def _rewrite(
    value: Lanes, change: Callable[[Term], Term], spend: Callable[[int], None] | None = None
) -> Lanes:
    terms = [term for lane in value for term in lane]
    if not any(term.is_loose for term in terms):
        return value
    terms = rewrite(terms, change, only_loose=True, spend=spend)
    return [Lane(*terms[at : at + 3]) for at in range(0, len(terms), 3)]
