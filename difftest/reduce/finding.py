"""Reducing a finding: a candidate counts only if a check still reports the very same fault."""

from __future__ import annotations

import threading
from collections.abc import Callable

from difftest.checks import target_named
from difftest.checks.result import Result
from difftest.ir.case import Case
from difftest.reduce.passes.signatures import fold_failing_arguments
from difftest.reduce.plan import minimise


def reduce_case(
    case: Case,
    judge: Callable[[Case], Result],
    wanted: Result,
    *,
    deadline: float | None = None,
    on_progress: Callable[[Case], object] | None = None,
    on_other: Callable[[Case, Result], object] | None = None,
    jobs: int = 1,
) -> Case:
    """The simplest case found for which `judge` gives the verdict, blame and signature of `wanted`.

    `deadline` is a `time.monotonic()` reading. `on_progress` gets each improvement. `on_other` gets the first
    candidate that shows each different fault, with that fault. With several `jobs`, `judge` is called from as
    many threads.
    """
    seen = {part.fault for part in (wanted, *wanted.also)}
    lock = threading.Lock()
    witnesses = {case.data: wanted.witness}

    def interesting(candidate: Case) -> bool:
        result = judge(candidate)
        with lock:
            for other in result.findings:
                if on_other and other.fault not in seen:
                    seen.add(other.fault)
                    on_other(candidate, other)
        same = result.find(wanted)
        if same and same.witness:
            witnesses[candidate.data] = same.witness
        return same is not None

    fold = fold_failing_arguments(lambda current: witnesses.get(current.data))
    return minimise(
        case,
        interesting,
        extra_passes=[fold],
        plain_settings=target_named(case.target).plain_settings,
        jobs=jobs,
        deadline=deadline,
        on_progress=on_progress,
    )
