"""`difftest refines`: which functions to compare, and the answer for each pair."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from difftest.ir.errors import InputError
from difftest.ir.module import Function, Module
from difftest.semantics import doubts, refinement
from difftest.semantics.machine import Program


class Outcome(StrEnum):
    """Gravest first."""

    COUNTEREXAMPLE = "counterexample"
    CANNOT_JUDGE = "cannot-judge"
    NO_COUNTEREXAMPLE = "no-counterexample"


@dataclass(frozen=True)
class Answer:
    source: str
    target: str
    outcome: Outcome
    inputs: int
    """On how many both functions ran to an end that could be compared."""
    detail: str
    arguments: list[str] | None = None
    """Those of the counterexample."""

    def __str__(self) -> str:
        pair = self.source if self.source == self.target else f"{self.source} -> {self.target}"
        lead = {Outcome.COUNTEREXAMPLE: "does not refine\n", Outcome.CANNOT_JUDGE: "cannot judge: "}
        return f"{pair}: {lead.get(self.outcome, '')}{self.detail}"


def judge_pairs(source: Module, target: Module | None = None) -> list[Answer]:
    """Each `@srcX` against `@tgtX`; or, given two modules, each function against its namesake."""
    before = refinement.load(source, intraprocedural=False)
    after = before if target is None else refinement.load(target, intraprocedural=False, like=before)
    pairs = _within(before) if target is None else _across(before, after)
    return [_judge(before, after, *pair) for pair in pairs]


def overall(answers: list[Answer]) -> Outcome:
    return min((answer.outcome for answer in answers), key=list(Outcome).index)


def _definitions(program: Program) -> dict[str, Function]:
    return {program.names[function]: function for function in program.module.definitions}


def _within(program: Program) -> list[tuple[Function, Function]]:
    defined = _definitions(program)
    pairs = [
        (function, defined[twin])
        for name, function in defined.items()
        if name.startswith("@src") and (twin := "@tgt" + name.removeprefix("@src")) in defined
    ]
    if not pairs:
        raise InputError("no definitions of @src and @tgt; to compare two modules, name a second file")
    return pairs


def _across(before: Program, after: Program) -> list[tuple[Function, Function]]:
    sources, targets = _definitions(before), _definitions(after)
    pairs = [(function, targets[name]) for name, function in sources.items() if name in targets]
    if not pairs and len(sources) == len(targets) == 1:
        return [(before.module.definitions[0], after.module.definitions[0])]
    if not pairs:
        raise InputError("the two files define no function of the same name")
    # An internal function need only be right for its callers, which are judged with it inside.
    visible = [pair for pair in pairs if pair[0].linkage not in ("internal", "private") or not pair[0].users]
    return visible or pairs


def _judge(before: Program, after: Program, source: Function, target: Function) -> Answer:
    names = before.names[source], after.names[target]
    baseline = refinement.Baseline(before, source, refinement.THOROUGH)
    comparison = refinement.Comparison(baseline, after, target)
    doubt = None
    for trial, difference in comparison.failures:
        doubt = doubts.doubt(trial, difference)
        if doubt is None:
            detail, arguments = refinement.describe(trial, difference), baseline.show_arguments(trial.run)
            return Answer(*names, Outcome.COUNTEREXAMPLE, comparison.judged, detail, arguments)
    if doubt:
        return Answer(*names, Outcome.CANNOT_JUDGE, comparison.judged, f"a difference may be due to {doubt}")
    if not comparison.judged:
        return Answer(*names, Outcome.CANNOT_JUDGE, 0, comparison.obstacle)
    detail = f"no counterexample in {comparison.judged} inputs"
    return Answer(*names, Outcome.NO_COUNTEREXAMPLE, comparison.judged, detail)
