"""What a hostile world is made from: a recipe of its own, hints that a search shares, and dice."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from hashlib import shake_128
from typing import Any, NamedTuple, TypeVar

from difftest.ir.spelling import to_bytes
from difftest.semantics.concrete.program import INTERNAL, Program
from difftest.semantics.concrete.survey import Survey

T = TypeVar("T")


class Temper(NamedTuple):
    """Each is a chance in 100."""

    arguments: int = 0
    """That a number passed in is wild."""
    memory: int = 0
    """That one in memory, or from a callee, is."""
    poison: int = 0
    pointers: int = 0
    """That a pointer is null or oddly aligned."""
    aliasing: int = 0
    callees: int = 0
    """That the outside does other than the tamest thing."""


class Recipe(NamedTuple):
    seed: int
    temper: Temper
    salts: Mapping[str, int] = {}
    """Things that are drawn anew, and may be wild whatever the temper."""
    pins: Mapping[str, Any] = {}
    """Numbers and decisions that are set outright."""


@dataclass
class Hints:
    """What the worlds for one pair of functions share."""

    source: Program
    target: Program
    surveys: tuple[Survey, Survey]
    spoilt: Counter[str] = field(default_factory=Counter)
    """How often a run was of no use when each thing was wild, less twice how often it was of use."""

    ranges: dict[str, tuple[str, int]] = field(default_factory=dict)
    """Objects that had better be the end (1) or the start (-1) of another."""

    def __post_init__(self) -> None:
        def both(name: str) -> list[Any]:
            return list(getattr(self.surveys[0], name) | getattr(self.surveys[1], name))

        self.compared, self.floats, self.lanes = both("compared"), both("floats"), both("lanes")
        self.callees = [
            name
            for each in both("compared_functions")
            if (name := f"@{each.name}") in self.source.globals
            and each.linkage not in (*INTERNAL, "extern_weak")
        ]
        self.numbers = self.compared + both("numbers")
        self.steps, self.strides = (
            both("steps") or [1],
            list(self.surveys[0].strides) or [self.surveys[0].align],
        )


@lru_cache(maxsize=1 << 13)
def _noise(text: str, size: int) -> int:
    """Names and seeds recur from function to function."""
    return int.from_bytes(shake_128(to_bytes(text)).digest(size + 32), "little")


class Dice:
    __slots__ = ("_left",)

    def __init__(self, text: str, size: int) -> None:
        self._left = _noise(text, size)

    def below(self, bound: int) -> int:
        self._left, number = divmod(self._left, bound)
        return number

    def chance(self, percent: int) -> bool:
        return percent > 0 and self.below(100) < percent

    def among(self, options: Sequence[T]) -> T:
        self._left, number = divmod(self._left, len(options))
        return options[number]
