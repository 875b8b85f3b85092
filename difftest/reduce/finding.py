"""Reducing a finding: a candidate counts only if a check still reports the very same fault."""

from __future__ import annotations

import re
import threading
from collections.abc import Callable
from dataclasses import replace

from difftest.checks import target_named
from difftest.checks.files import to_module
from difftest.checks.judge import attempt
from difftest.checks.result import Blame, Result
from difftest.ir.case import Case
from difftest.reduce.passes.signatures import fold_failing_arguments
from difftest.reduce.plan import minimise

_INNOCENT_OUTPUT: dict[Blame | None, str] = {Blame.LLVM: "model.ll", Blame.MODEL: "llvm.ll"}
_LEAVES = re.compile(r"^\s*(?:ret|resume|unreachable)\b", re.MULTILINE)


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
    seen = {(part.verdict, part.signature) for part in (wanted, *wanted.also)}
    lock = threading.Lock()
    witnesses = {case.data: wanted.witness}
    endless = _endless_functions(case)
    is_sound = not wanted.malformed and not _is_damaged(case)
    readings: dict[str | bytes, str] = {}

    def completed(candidate: Case) -> Case:
        return replace(candidate, expected=candidate.expected or readings.get(candidate.data))

    def interesting(candidate: Case) -> bool:
        if _endless_functions(candidate) > endless or (is_sound and _is_damaged(candidate)):
            return False
        result = judge(candidate)
        if case.expected and isinstance(candidate.data, bytes) and (text := _sound_reading(result, wanted)):
            readings[candidate.data] = text
            result = judge(completed(candidate))
        with lock:
            for other in result.findings:
                if (
                    on_other
                    and (other.verdict, other.signature) not in seen
                    and not (is_sound and other.malformed)
                ):
                    seen.add((other.verdict, other.signature))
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


def _endless_functions(case: Case) -> int:
    """A loop with no exit saves an instruction or two, but makes a report look like nonsense."""
    bodies = case.data.split("\ndefine ") if isinstance(case.data, str) else []
    return sum("br label" in body and not _LEAVES.search(body) for body in bodies)


def _is_damaged(case: Case) -> bool:
    """Deleting records mostly breaks bitcode. The model says so at once; LLVM often takes a crash to."""
    return isinstance(case.data, bytes) and isinstance(attempt(lambda: to_module(case.data)), Result)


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
    return result.outputs.get(_INNOCENT_OUTPUT.get(wanted.blame, ""))
