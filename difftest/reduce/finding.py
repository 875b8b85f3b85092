"""Reducing a finding: a candidate counts only if a check still reports the very same fault."""

from __future__ import annotations

import itertools
import re
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

from difftest.checks.judge import judge, step
from difftest.checks.reading import to_module
from difftest.checks.registry import target_named
from difftest.checks.result import Result, Verdict
from difftest.ir.case import Case
from difftest.oracle import Llvm, LlvmFault, LlvmRefusal
from difftest.reduce.passes.signatures import fold_failing_arguments
from difftest.reduce.plan import minimise

_LEAVES = re.compile(r"^\s*(?:ret|resume|unreachable)\b", re.MULTILINE)
_DECLARATION = re.compile(r"(?m)^declare (.*?)@([\w.$]+)(\(.*\))")
_VECTOR_VARIANT = re.compile(r"_ZGV(?:_LLVM_)?[^_]*_([\w.$]+)\(([\w.$]+)\)")
_TYPE_WORD = re.compile(r"\b(?:void|i\d+|ptr|half|float|double|\d+ x|addrspace\(\d+)\b")


def upgraded(case: Case, wanted: Result, llvm: Llvm) -> Case:
    """The passes know only today's IR, so LLVM rewrites older text and bitcode first, if the fault stays."""
    with suppress(LlvmRefusal, LlvmFault):
        rewritten = replace(case, data=llvm.normalize(case.data), expected=None)
        if judge(rewritten, llvm).find(wanted):
            return rewritten
    return case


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
    hunt = _Hunt(case, judge, wanted)

    def report_others() -> None:
        for candidate, fault in hunt.take_others():
            if on_other:
                on_other(candidate, fault)

    def report(better: Case) -> None:
        hunt.settle_on(better)
        if on_progress:
            on_progress(hunt.completed(better))
        report_others()

    try:
        best = minimise(
            case,
            hunt.is_interesting,
            extra_passes=[fold_failing_arguments(hunt.witness)],
            plain_settings=_plain_settings(case),
            jobs=jobs,
            deadline=deadline,
            on_progress=report,
        )
    finally:
        report_others()
    return hunt.completed(best)


def _plain_settings(case: Case) -> list[dict[str, str]]:
    choices = target_named(case.target).settings
    merged = (
        {**case.settings, **dict(zip(choices, values, strict=True))}
        for values in itertools.product(*choices.values())
    )
    return [{name: value for name, value in settings.items() if value} for settings in merged]


class _Hunt:
    """Judges candidates, and keeps what their verdicts tell beyond yes or no."""

    def __init__(self, case: Case, judge: Callable[[Case], Result], wanted: Result) -> None:
        self._judge = judge
        self._wanted = wanted
        self._was_written = case.expected is not None
        self._doubts = wanted.doubts
        self._endless = _endless_functions(case)
        self._reserved = _reserved_types(case)
        self._is_sound = not wanted.malformed and _is_readable(case)
        self._seen = {_symptom(part) for part in (wanted, *wanted.also)}
        self._others: deque[tuple[Case, Result]] = deque()
        self._shown = {case.data: wanted}
        self._restored: dict[str | bytes, Case] = {}
        self._reading = threading.Lock()  # The IR's tables of types and constants are for one thread.

    def is_interesting(self, candidate: Case) -> bool:
        if _endless_functions(candidate) > self._endless:
            return False
        if any(self._reserved.get(name, now) != now for name, now in _reserved_types(candidate).items()):
            return False
        if isinstance(candidate.data, bytes) and self._is_sound:
            # Deleting records mostly breaks a file. The model says so at once; LLVM may take a crash to.
            with self._reading:
                if not _is_readable(candidate):
                    return False
        result = self._judge(candidate)
        target = target_named(candidate.target)
        if self._was_written and (restored := target.restored(candidate, self._wanted, result)):
            self._restored[candidate.data] = restored
            result = self._judge(restored)
        self._others.extend((candidate, part) for part in result.findings if _symptom(part) not in self._seen)
        same = result.find(self._wanted)
        if same is None or same.doubts > self._doubts:
            return False
        self._shown[candidate.data] = Result(same.verdict, witness=same.witness, doubts=same.doubts)
        return True

    def settle_on(self, best: Case) -> None:
        """Evidence that has become plain stays so: a wrong value must not drift into reading undef."""
        self._doubts = min(self._doubts, self._shown.get(best.data, self._wanted).doubts)

    def completed(self, candidate: Case) -> Case:
        restored = self._restored.get(candidate.data, candidate)
        return replace(candidate, expected=candidate.expected or restored.expected)

    def witness(self, candidate: Case) -> object:
        return self._shown[candidate.data].witness if candidate.data in self._shown else None

    def take_others(self) -> Iterator[tuple[Case, Result]]:
        """New faults, except those on input that the reducer itself has broken."""
        while self._others:
            candidate, fault = self._others.popleft()
            if _symptom(fault) in self._seen:
                continue
            with self._reading:
                is_broken = self._is_sound and (fault.malformed or not _is_readable(candidate))
            if not is_broken:
                self._seen.add(_symptom(fault))
                yield self.completed(candidate), fault


def _symptom(result: Result) -> tuple[Verdict, str | None]:
    return result.verdict, result.family or result.signature


def _is_readable(case: Case) -> bool:
    failures: list[Result] = []
    with step(failures):
        to_module(case.data)
    return not failures


def _endless_functions(case: Case) -> int:
    """A loop with no exit saves an instruction or two, but makes a report look like nonsense."""
    bodies = case.data.split("\ndefine ") if isinstance(case.data, str) else []
    return sum("br label" in body and not _LEAVES.search(body) for body in bodies)


def _reserved_types(case: Case) -> dict[str, list[str]]:
    """Of the functions whose type is implied, by a builtin or mangled name or by a vector variant."""
    text = case.data if isinstance(case.data, str) else ""
    variants = {name for pair in _VECTOR_VARIANT.findall(text) for name in pair}
    return {
        name: _TYPE_WORD.findall(result + parameters)
        for result, name, parameters in _DECLARATION.findall(text)
        if name.startswith("_") or name in variants
    }
