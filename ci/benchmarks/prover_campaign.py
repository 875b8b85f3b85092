"""Does the solver pay in a campaign? Wrong functions an hour of CPU time, on the same `opt` cases.

python -m ci.benchmarks.prover_campaign [--llvm DIR] [--passes instcombine] [--cases 300] [--steps 3000]

The solver pays on a kind of function if it finds more there in an hour than testing further cases would.
"""

from __future__ import annotations

import argparse
from collections import Counter, defaultdict
from contextlib import suppress
from functools import partial

from ci.benchmarks.prover import cpu_seconds
from difftest.campaign.cases import generate
from difftest.checks.behaviour import effort_for
from difftest.checks.opt import driver
from difftest.checks.wrong_code.review import Change, Review
from difftest.ir.choices import SeedChoices
from difftest.ir.errors import Unsupported
from difftest.oracle import LlvmFault, LlvmRefusal, llvm_named
from difftest.semantics import NOT_REPRODUCED, Judgement, Outcome, Referee
from difftest.semantics.symbolic import Prover

_SIZES = (6, 12, 24)


def _kind(change: Change) -> str | None:
    """Of those that the solver is to be tried on."""
    if not change.judgement.inputs and "undefined behaviour" in change.judgement.reason:
        return "solver, no defined input"
    size = max(len(list(side.instructions())) for side in (change.source, change.target))
    bound = next((bound for bound in _SIZES if size <= bound), None)
    return (
        f"solver, up to {bound:2} instructions"
        if bound and change.judgement.outcome is Outcome.TESTED
        else None
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--llvm")
    parser.add_argument("--passes")
    parser.add_argument("--cases", type=int, default=300)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--steps", type=int, default=3000)
    parser.add_argument("--most", type=int, help="functions of each kind to give the solver")
    arguments = parser.parse_args()
    wishes = {"passes": (arguments.passes,)} if arguments.passes else {}
    kinds, count = defaultdict[str | None, list[Change]](list), Counter[str]()
    with llvm_named(arguments.llvm) as llvm:
        start = cpu_seconds()
        for index in range(arguments.cases):
            with suppress(LlvmFault, LlvmRefusal, Unsupported):
                choices = SeedChoices(arguments.seed, "opt", index)
                choices.wishes = wishes
                case = driver.settled(generate("opt", choices), llvm)
                effort = effort_for(case)._replace(proof=0)
                for change in Review(
                    driver.optimise(case, llvm), llvm.major, effort, case.llvm_options
                ).changes():
                    _note("testing", change.judgement, count)
                    kinds[_kind(change)].append(change)
        _report("testing", count, start)
    for kind in sorted(filter(None, kinds)):
        start, count = cpu_seconds(), Counter()
        for _, source, target, tested in kinds[kind][: arguments.most]:
            assert source.module is not None
            prover = Prover(
                source, target, arguments.steps, partial(Referee(source.module).replay, source, target)
            )
            _note(kind, prover.refute(tested), count)
        _report(f"{kind} (of {len(kinds[kind])})", count, start)


def _note(kind: str, judgement: Judgement, count: Counter[str]) -> None:
    is_wrong, is_our_bug = judgement.outcome is Outcome.REFUTED, judgement.unproved == NOT_REPRODUCED
    count.update(functions=1, wrong=is_wrong, unreproduced=is_our_bug)
    if is_wrong or is_our_bug:
        print(f"{kind}: {judgement.detail}", flush=True)


def _report(kind: str, count: Counter[str], start: float) -> None:
    seconds = cpu_seconds() - start
    rate = 3600 * count["wrong"] / max(seconds, 0.01)
    print(f"== {kind}: {dict(count)} in {seconds:.1f} CPU seconds, {rate:.0f} wrong an hour", flush=True)


if __name__ == "__main__":
    main()
