"""How hard the referee tries, and what it answers."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Final, NamedTuple

from difftest.ir.module import BasicBlock
from difftest.semantics.inputs import Input


class Effort(NamedTuple):
    """How many inputs to try. The same inputs come first whatever the effort.

    A smaller function gets more of them, so one that is being reduced keeps its counterexample.
    """

    least: int
    """Usable inputs to find whatever they cost. One more, with poison, if an argument may be poison."""
    tries: int
    steps: int
    """Beyond the least, inputs are tried until the source has run this many instructions."""
    proof: int = 0
    """How many steps the solver may take on a function that those inputs do not refute. 0 leaves it out."""
    most_solved: int | None = None
    """If set, the solver is asked only where it pays: for a counterexample, if neither function has more
    instructions than this; and for a proof too, if no input was found on which the source is defined."""


QUICK: Final = Effort(least=2, tries=8, steps=80)
CAREFUL: Final = Effort(least=4, tries=24, steps=2000)
THOROUGH: Final = Effort(least=8, tries=800, steps=200_000, proof=1_000_000)
_LINES_SHOWN: Final = 12


class Outcome(StrEnum):
    """Gravest first."""

    REFUTED = "counterexample"
    UNDECIDED = "cannot-judge"
    TESTED = "no-counterexample"


@dataclass(frozen=True)
class Counterexample:
    call: str
    """Such as `@f(i8 127)`."""
    arguments: list[str]
    constants: list[str | None]
    """The arguments as IR constants; None for those that point to an object."""
    symptom: str
    """One of poison, undef, value, undefined behaviour, calls and accesses."""
    place: str
    expected: str
    actual: str
    culprit: str
    """The opcode, or the intrinsic, of the target's instruction at which the difference showed."""
    input: Input
    """All that is needed to run it again, with `Referee.replay`."""
    setting: list[str]
    """The input's memory and callees, for people."""
    block: str = ""
    """The name of the culprit's block."""

    def describe(self, source: str = "source", target: str = "target") -> str:
        width = max(len(source), len(target)) + 1
        outcomes = (f"  {n + ':':{width}} {x}" for n, x in ((source, self.expected), (target, self.actual)))
        setting = [f"  where {line}" for line in self.setting[:_LINES_SHOWN]]
        setting += [f"  and {len(self.setting) - _LINES_SHOWN} more"] * (len(self.setting) > _LINES_SHOWN)
        return "\n".join([f"{self.call} differs in {self.place}", *outcomes, *setting])


@dataclass(frozen=True)
class Judgement:
    source: str
    """The function's name, with its `@`."""
    target: str
    outcome: Outcome
    inputs: int
    """On how many both functions ran to an end that could be compared."""
    coverage: Mapping[BasicBlock, bool] = field(repr=False)
    """Whether any of those inputs reached each of the target's blocks."""
    counterexample: Counterexample | None = None
    reason: str = ""
    untrusted: Counterexample | None = None
    """If it is undecided: any difference that was seen, and that `reason` may account for."""
    failures: Sequence[Any] = field(default=(), repr=False)
    """Every `Trial` of the interpreter that showed a `Difference`, paired with it."""

    proved: bool = False
    """Whether it holds for every input. The outcome is then TESTED."""
    unproved: str = ""
    """If a proof was tried and not found: how far it went, or what stood in the way."""

    @property
    def blocks_run(self) -> list[str]:
        return self._blocks(True)

    @property
    def blocks_missed(self) -> list[str]:
        return self._blocks(False)

    def _blocks(self, reached: bool) -> list[str]:
        """An unnamed block goes by its position, as in "#2"."""
        listed = enumerate(self.coverage.items())
        return [block.name or f"#{index}" for index, (block, ran) in listed if ran == reached]

    @property
    def detail(self) -> str:
        if self.counterexample:
            return self.counterexample.describe()
        if self.proved:
            return "no counterexample: proved for every input"
        return self._testing + (f"\n  not proved: {self.unproved}" if self.unproved else "")

    @property
    def _testing(self) -> str:
        if self.outcome is Outcome.UNDECIDED:
            return self.reason + (f"\n{self.untrusted.describe()}" if self.untrusted else "")
        if not self.inputs:
            return "no counterexample: both are undefined on every input"
        missed = self.blocks_missed
        listed = ", ".join(missed[:_LINES_SHOWN]) + ", ..." * (len(missed) > _LINES_SHOWN)
        return f"no counterexample in {self.inputs} inputs" + (
            f"; blocks that never ran: {listed}" if missed else ""
        )
