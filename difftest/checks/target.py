"""What a part of LLVM must provide to be tested. See docs/targets.md."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple, Protocol

from difftest.checks.result import Result
from difftest.ir.case import Case
from difftest.ir.choices import Choices
from difftest.ir.errors import DifftestError
from difftest.oracle import Llvm

Given = Mapping[str, Sequence[str]]
"""The values of targets' own command-line options, by name."""


class Option(NamedTuple):
    """A repeatable command-line option of a target's own. Giving it implies the target."""

    metavar: str
    help: str


class Target(Protocol):
    """Subclass it. Only `name`, `check` and `command` have no default."""

    name: str
    settings: Mapping[str, Sequence[str]] = {}
    """The values that each of a case's settings may have, plainest first. "" stands for its absence."""
    model_packages: Sequence[str] = ()
    """For coverage and Atheris."""
    tools: Sequence[str] = ("opt",)
    options: Mapping[str, Option] = {}
    least_judged_share: float = 0.25
    """A campaign that judges less of its generated cases than this has not tested the build."""
    takes_malformed: bool = False
    """Whether a binary file that nothing can read is still a case for it."""
    position: int = 100
    """Among the targets, in tables and lists."""

    def check(self, case: Case, llvm: Llvm) -> Result:
        """Runs LLVM and the model, and compares. Any exception of either may escape: see `judge`."""

    def command(self, case: Case) -> list[str]:
        """LLVM's own command line for the case, with `%s` for the file."""

    def needs(self, llvm: Llvm) -> str | None:
        """Why this build cannot serve it."""
        return llvm.lacks(self.tools)

    def require(self, given: Given, llvm: Llvm) -> None:
        """Raises `DifftestError` for values of its own `options` that this build cannot use."""
        return

    def applies(self, case: Case) -> bool:
        """Whether `check` with no `--target`, and `run --mutate`, try a user's file on it."""
        return True

    def configured(self, case: Case, given: Given) -> list[Case]:
        """The case under its own `options`. `check` judges each of these, and a campaign draws one."""
        return [case]

    def inherited(self, parent: Case, choices: Choices) -> Case:
        """A user's file that is about to be mutated, with what its comments say of how to run it."""
        return parent

    def vary(self, case: Case, choices: Choices) -> Case:
        """Gives a mutant of a user's file the settings and options that a generator would have chosen."""
        return case

    def prepare(self, cases: Sequence[Case], llvm: Llvm) -> None:
        """Sees the cases that a campaign is about to check, to do what is faster for several at once."""
        return

    def glance(self, case: Case, llvm: Llvm) -> Collection[str] | None:
        """Words for what LLVM alone does to the case. Any `LlvmFault` may escape.

        `fuzz` judges only the cases with rare ones, which pays if this takes under a third of a check.
        """
        return None

    def restored(self, candidate: Case, wanted: Result, result: Result) -> Case | None:
        """A candidate of the reducer's, which gave `result`, with what editing has cost it put back."""
        return None

    def types(self, case: Case, llvm: Llvm, as_json: bool) -> str:
        """What `difftest types` prints."""
        raise DifftestError(f"the target {self.name} infers no types")
