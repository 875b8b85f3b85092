"""The reducer's vocabulary: a pass looks at a case and offers numbered moves.

A move is one small change that might make the case simpler, such as deleting an instruction or a bitcode
record. A pass only proposes. The search decides which moves to try and how many at once, and discards a
candidate that is not simpler or no longer shows the fault, so a pass may be optimistic.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from difftest.ir.case import Case


@dataclass(frozen=True)
class Moves:
    """What one pass can do to one case."""

    count: int
    # The case after making the chosen moves, or None when they make no sense.
    make: Callable[[range], Case | None]


NO_MOVES = Moves(0, lambda chosen: None)


@dataclass(frozen=True)
class Pass:
    """One kind of simplification."""

    name: str
    moves: Callable[[Case], Moves]
    # Independent moves (deletions) are tried many at a time, last first. Others are alternatives: they are
    # tried singly and in order, so the boldest should come first.
    independent: bool = True


def all_at_once(name: str, passes: Sequence[Pass]) -> Pass:
    """One move that makes every move of each pass in turn, for passes that usually succeed whole."""

    def make(case: Case) -> Case:
        for each in passes:
            if (moves := each.moves(case)).count:
                case = moves.make(range(moves.count)) or case
        return case

    return Pass(name, lambda case: Moves(1, lambda _: make(case)))
