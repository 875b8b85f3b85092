"""The unit of work: a few cases of one target, made and judged in a worker."""

from __future__ import annotations

import gc
import time
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field

from difftest.campaign import branches
from difftest.campaign.cases import Parents, generate, is_malformed_turn, mutant, with_options
from difftest.campaign.plan import Plan
from difftest.campaign.pools import resident
from difftest.campaign.tally import Finding, Tally
from difftest.checks import target_named
from difftest.checks.judge import judge
from difftest.ir.case import Case
from difftest.ir.choices import Choices, SeedChoices
from difftest.ir.errors import DifftestError
from difftest.oracle import Llvm

BATCH_SIZE = 10
_CASES_PER_FULL_COLLECTION = 500


@dataclass
class Outcome:
    """What a batch came to."""

    target: str
    tally: Tally = field(default_factory=Tally)
    sightings: list[tuple[Finding, Case]] = field(default_factory=list)
    seconds: float = 0
    arcs: branches.Arcs = field(default_factory=dict)

    def judge(self, case: Case, choices: Choices, index: int | None, llvm: Llvm) -> None:
        result = judge(case, llvm)
        self.tally.count(result, choices.features)
        self.sightings += [
            (Finding.of(self.target, part, index, len(case.data)), case) for part in result.findings
        ]

        # Modules are cyclic garbage, far cheaper to free while they are still in the cache. Collecting by
        # hand keeps the automatic collector from ever running, so the older generations are seen to as well.
        gc.collect(0 if gc.get_count()[1] < _CASES_PER_FULL_COLLECTION else 2)


def _make_case(
    plan: Plan, target: str, index: int, parents: Parents | None, llvm: Llvm
) -> tuple[Case, Choices]:
    choices = SeedChoices(plan.seed, target, index)
    try:
        if parents:
            case = mutant(parents, choices, llvm)
        else:
            case = generate(target, choices, malformed=is_malformed_turn(target, index))
    except DifftestError:
        raise
    except Exception as error:
        raise DifftestError(f"cannot make {target} case {index} of seed {plan.seed}: {error!r}") from error
    return with_options(case, plan.llvm_options), choices


def run_batch(
    plan: Plan, target: str, indices: range, parents: Mapping[int, Parents], llvm: Llvm, traced: bool
) -> Outcome:
    llvm, outcome, start = resident(llvm), Outcome(target), time.monotonic()
    # All are made before any is judged: a generator runs faster while its code is in the cache.
    cases = {index: _make_case(plan, target, index, parents.get(index), llvm) for index in indices}
    target_named(target).prepare([case for case, _ in cases.values()], llvm)
    with branches.tracing(outcome.arcs) if traced else nullcontext():
        for index, (case, choices) in cases.items():
            outcome.judge(case, choices, index, llvm)
    outcome.seconds = time.monotonic() - start
    return outcome
