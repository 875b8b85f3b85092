"""What the referee's benchmarks share: judging the functions that a pass changed, and counting."""

from __future__ import annotations

import re
import time
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from difftest.ir import parse_module
from difftest.semantics import Effort, Judgement, Outcome, Referee

EFFORT = Effort(least=6, tries=40, steps=4000)
_DEFINITION = re.compile(r'^define [^@]*@("[^"]*"|[-\w$.]+)\(.*?^}', re.MULTILINE | re.DOTALL)
_OF_ONE_TARGET = re.compile(r"the intrinsic llvm\.(aarch64|amdgcn|arm|bpf|nvvm|ppc|riscv|s390|ve|wasm|x86)\.")
_NOISE = re.compile(r"(?<=[#!])\d+| *;.*")
_parse = lru_cache(maxsize=1)(parse_module)
"""One pass's output is the next one's input."""


def _bodies(text: str) -> dict[str, str]:
    return {found[1].strip('"'): _NOISE.sub("", found[0]) for found in _DEFINITION.finditer(text)}


def changed_functions(before: str, after: str) -> set[str]:
    old, new = _bodies(before), _bodies(after)
    return {name for name in old if new.get(name, old[name]) != old[name]}


def judge_changes(
    before: str, after: str, effort: Effort = EFFORT, only: set[str] | None = None
) -> Iterator[Judgement]:
    """Both texts are as LLVM prints them."""
    if changed := only or changed_functions(before, after):
        yield from Referee(_parse(before), effort).judge(_parse(after), only=changed)


class Summary(NamedTuple):
    """A judgement as plain data."""

    outcome: str
    detail: str
    inputs: int
    blocks: int
    blocks_run: int

    @classmethod
    def of(cls, judgement: Judgement) -> Summary:
        blocks = len(judgement.coverage), len(judgement.blocks_run)
        return cls(judgement.outcome, judgement.detail, judgement.inputs, *blocks)


class Tally:
    def __init__(self) -> None:
        self.outcomes: Counter[str] = Counter()
        self.reasons: Counter[str] = Counter()
        self.vacuous = self.particular = self.blocks = self.blocks_run = 0

    def add(self, summary: Summary) -> None:
        self.outcomes[summary.outcome] += 1
        if summary.outcome == Outcome.UNDECIDED:
            reason = summary.detail.partition("\n")[0]
            self.particular += bool(_OF_ONE_TARGET.search(reason))
            self.reasons[re.sub(r"(intrinsic llvm\.\w+|library function).*", r"\1", reason)] += 1
        elif summary.outcome == Outcome.TESTED:
            self.vacuous += not summary.inputs
            self.blocks += summary.blocks
            self.blocks_run += summary.blocks_run

    def report(self, title: str, reasons: int = 0) -> None:
        total = self.outcomes.total()
        judged = total - self.outcomes[Outcome.UNDECIDED]
        print(
            f"{title}: {judged} of {total} judged ({judged / max(total, 1):.1%}),",
            f"{self.vacuous} of them undefined on every input; {self.outcomes[Outcome.REFUTED]} refuted;",
            f"{self.blocks_run / max(self.blocks, 1):.0%} of blocks run; {time.process_time():.0f} CPU s",
        )
        print(f"  without the intrinsics of one target: {judged / max(total - self.particular, 1):.1%}")
        for reason, count in self.reasons.most_common(reasons):
            print(f"{count:7} {reason}")
