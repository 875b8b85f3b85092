"""Drawing without replacement, so that a few draws have as much variety as they can."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from difftest.ir.choices import Choices

T = TypeVar("T")


def dealt(choices: Choices, items: Sequence[T]) -> Iterator[T]:
    """Without end, and each once before any comes again."""
    while items:
        left = list(dict.fromkeys(items))
        while left:
            yield left.pop(choices.below(len(left)))
