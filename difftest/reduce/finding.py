"""Reducing a finding: a candidate counts only if a check still reports the very same fault."""

from __future__ import annotations

import threading
from collections.abc import Callable
from dataclasses import replace

from difftest.checks import target_named
from difftest.checks.result import Blame, Result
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
    readings: dict[str | bytes, str] = {}

    def completed(candidate: Case) -> Case:
        return replace(candidate, expected=candidate.expected or readings.get(candidate.data))

    def interesting(candidate: Case) -> bool:
        result = judge(candidate)
        if case.expected and isinstance(candidate.data, bytes) and (text := _sound_reading(result, wanted)):
            readings[candidate.data] = text
            result = judge(completed(candidate))
        with lock:
            for other in result.findings:
                if on_other and other.fault not in seen:
                    seen.add(other.fault)
                    on_other(completed(candidate), other)
        same = result.find(wanted)
        if same and same.witness:
            witnesses[candidate.data] = same.witness
        return same is not None

    fold = fold_failing_arguments(lambda current: witnesses.get(current.data))
    best = minimise(
        case,
        interesting,
        extra_passes=[fold],
        plain_settings=target_named(case.target).plain_settings,
        jobs=jobs,
        deadline=deadline,
        on_progress=on_progress and (lambda better: on_progress(completed(better))),
    )
    return completed(best)


def _sound_reading(result: Result, wanted: Result) -> str | None:
    """What edited bitcode holds, according to the reader that got the original right.

    Blame for a difference between the readers rests on the text of the module that was written, and editing
    records loses that text. This stands in for it while the readers differ in the same way as before.
    """
    if result.blame is not Blame.UNKNOWN or (result.verdict, result.signature) != (
        wanted.verdict,
        wanted.signature,
    ):
        return None
    return result.outputs.get("model.ll" if wanted.blame is Blame.LLVM else "llvm.ll")
