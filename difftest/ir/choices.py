"""The one source of randomness for generators.

A generator is written once against `Choices`; campaigns feed it from a seed, Atheris from a byte string,
and property tests from Hypothesis. Zero is always the simplest choice: the first item, the lower bound,
False. An exhausted byte string gives only zeros, so a generator must end and stay valid on those.
"""

from __future__ import annotations

import random
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

T = TypeVar("T")


class Choices:
    def __init__(self) -> None:
        self.features: dict[str, bool] = {}
        self.wishes: Mapping[str, Sequence[str]] = {}
        """The values of the target's own command-line options, to which a generator may suit its case."""

    def below(self, bound: int) -> int:
        """One of 0 to `bound` - 1."""
        raise NotImplementedError

    def between(self, low: int, high: int) -> int:
        """Both ends included."""
        return low + self.below(high - low + 1)

    def chance(self, probability: float) -> bool:
        return self.below(256) >= 256 * (1 - probability) - 0.5

    def pick(self, items: Sequence[T]) -> T:
        return items[self.below(len(items))]

    def weighted(self, options: Sequence[tuple[int, T]]) -> T:
        """One item of (weight, item) pairs."""
        remaining = self.below(sum([weight for weight, _ in options]))
        for weight, item in options:
            remaining -= weight
            if remaining < 0:
                return item
        raise ValueError("no option has any weight")

    def shuffled(self, items: Iterable[T]) -> list[T]:
        result = list(items)
        for index in range(len(result) - 1):
            other = self.between(index, len(result) - 1)
            result[index], result[other] = result[other], result[index]
        return result

    def in_turn(self, items: Sequence[T]) -> T:
        """As `pick`, but the cases of a seed take them in order, so that even a short run has each."""
        return self.pick(items)

    def feature(self, name: str, probability: float = 0.5) -> bool:
        """Whether a feature is on in this case: drawn once, then remembered and counted in reports."""
        if name not in self.features:
            self.features[name] = self.chance(probability)
        return self.features[name]


class SeedChoices(Choices):
    """Depends on the parts of its key alone: `SeedChoices(seed, target, index)`."""

    def __init__(self, *key: int | str) -> None:
        super().__init__()
        source = random.Random("/".join(map(str, key)))
        self._fraction = source.random
        self._bits = source.getrandbits
        self._index = key[-1] if key else None

    def below(self, bound: int) -> int:
        if bound <= 1 << 32:
            return int(self._fraction() * bound)
        return self._bits(bound.bit_length() + 32) % bound

    def chance(self, probability: float) -> bool:
        return self._fraction() < probability

    def in_turn(self, items: Sequence[T]) -> T:
        return items[self._index % len(items)] if isinstance(self._index, int) else self.pick(items)


class ByteChoices(Choices):
    """Spends as few whole bytes as each choice needs, so that a small mutation makes a small change."""

    def __init__(self, data: bytes) -> None:
        super().__init__()
        self._data = data
        self.consumed = 0

    def below(self, bound: int) -> int:
        start = self.consumed
        # Without bits to spare, the remainder would favour a table's head over its rare tail, two to one.
        spare = 3 if bound & (bound - 1) else 0
        self.consumed += (bound - 1).bit_length() + spare + 7 >> 3
        return int.from_bytes(self._data[start : self.consumed], "little") % bound
