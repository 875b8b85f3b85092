"""Mutating a string of a generator's choices.

libFuzzer's own mutations suit parsers. Here most would fall on bytes that the generator never reads, or cut
the string short, and the same or an emptier case costs as much to judge as a new one. While a fresh string
still reaches more that is new, any mutant is a waste, so each way gets turns by what it has lately brought.
"""

from __future__ import annotations

import hashlib
import random
from collections.abc import Callable
from pathlib import Path

from difftest.ir.case import Case

MAX_INPUT_BYTES = 8192
_MEMORY = 0.98
"""How much of a way's record is left after its next input."""
_MUTANTS_WORTH = 0.4
"""Against a fresh input that is kept, which is also new in the many ways that no guide sees."""
_FAVOURITISM = 4
_LEAST_WEIGHT = 0.05


def _fresh(_parent: bytes, _source: random.Random) -> bytes:
    return b""


def _same_start(parent: bytes, source: random.Random) -> bytes:
    """The first choices set a case's kind and features."""
    return parent[: int(len(parent) * source.random() ** 2)]


def _few_changes(parent: bytes, source: random.Random) -> bytes:
    child = bytearray(parent)
    for _ in range(source.randint(2, 8)):
        child[source.randrange(len(child))] = source.randrange(256)
    return bytes(child)


class Breeder:
    def __init__(self, inputs: Path) -> None:
        self._inputs = inputs
        self._lengths: dict[int, int] = {}
        self._cases: set[int] = set()
        self._yields = {_fresh: 1.0, _same_start: 0.2, _few_changes: 0.2}
        self._last: tuple[Callable[[bytes, random.Random], bytes], bytes] | None = None

    def is_new(self, case: Case) -> bool:
        known = len(self._cases)
        self._cases.add(hash(repr(case)))
        return len(self._cases) > known

    def note(self, data: bytes, length: int) -> None:
        """How much of it the generator read; 0 if it is to have no mutants."""
        self._lengths[hash(data)] = length

    def mutant(self, parent: bytes, size: int, seed: int) -> bytes:
        yields, source = self._yields, random.Random(seed)
        if self._last:
            way, child = self._last
            was_kept = (self._inputs / hashlib.sha1(child).hexdigest()).exists()  # as libFuzzer names it
            worth = was_kept * (1 if way is _fresh else _MUTANTS_WORTH)
            yields[way] = yields[way] * _MEMORY + worth * (1 - _MEMORY)
        parent, best = parent[: self._lengths.get(hash(parent), 0)], max(yields.values())
        weights = [(each / best) ** _FAVOURITISM + _LEAST_WEIGHT for each in yields.values()]
        way = source.choices(list(yields), weights)[0] if parent else _fresh
        self._last = way, (way(parent, source) + source.randbytes(size))[:size]
        return self._last[1]
