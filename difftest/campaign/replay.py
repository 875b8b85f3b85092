"""Running the corpus again, to see what has changed."""

from __future__ import annotations

import math
import shutil
import time
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from difftest.campaign.bench import Bench
from difftest.checks.judge import judge
from difftest.checks.known import is_assertion, is_same_fault
from difftest.checks.result import CHANGED_FORM, Blame, Result, Verdict
from difftest.ir.case import Case
from difftest.ir.errors import InputError
from difftest.oracle import Llvm
from difftest.store.corpus import Corpus
from difftest.store.replayed import Change, Replayed
from difftest.store.reproducer import Reproducer
from difftest.workers.pools import LocalPool


class Observed(NamedTuple):
    replayed: Replayed
    fault: Result | None = None
    """The finding that the entry shows now, which is its own or a new one."""


def own_fault(entry: Reproducer, result: Result) -> Result | None:
    return next(
        (each for each in result.findings if entry.result and is_same_fault(entry.result, each)), None
    )


def why_untold(entry: Reproducer, result: Result, llvm: Llvm) -> str | None:
    """Why a result that does not show the entry's fault is still no proof that it is gone."""
    if result.verdict is Verdict.UNSUPPORTED:
        return f"not judged: {result.signature}"
    if entry.status == "fixed" or not entry.result:
        return None
    if any(not each.behaviour_kept for each in result.findings):
        return "not judged: another fault is in the way"
    if (needed := entry.case.settings.get("needs")) and not shutil.which(needed):
        return f"needs {needed} on PATH"
    if luck := entry.case.settings.get("depends-on"):
        return f"did not show this time; it depends on {luck}"
    has_only_asserted = is_assertion(entry.result) or (
        entry.result.verdict is Verdict.CRASH and entry.llvm == llvm.reference.version
    )
    return (
        "not judged: it may take a build with assertions"
        if has_only_asserted and not llvm.has_assertions
        else None
    )


def _described(result: Result) -> str:
    return f"{result.verdict}: {result.signature}" if result.signature else str(result.verdict)


def _replay_entry(path: Path, entry: Reproducer, bench: Bench, fail_on_change: bool) -> Observed:
    bench = bench.here(entry.case.target)
    try:
        bench.vet(entry.case, str(path))
        case = bench.configured(entry.case)[0]
        # Under the command line's pipeline in place of its own, an entry would seem to be fixed.
        case = replace(case, settings={**case.settings, **entry.case.settings})
        observed = _observe(str(path), entry, case, bench, fail_on_change)
    except InputError as error:
        return Observed(
            Replayed(str(path), Change.DAMAGED, str(error) if str(path) in str(error) else f"{path}: {error}")
        )
    if observed.replayed.change.is_change and not (observed.fault and observed.fault.verdict is Verdict.HANG):
        bench.llvm.close()  # some faults depend on what the process has done before
        return _observe(str(path), entry, case, bench, fail_on_change)
    return observed


def _observe(path: str, entry: Reproducer, case: Case, bench: Bench, fail_on_change: bool) -> Observed:
    result, is_open = judge(case, bench.llvm), entry.status == "open"

    def shown(change: Change, fault: Result) -> Observed:
        return Observed(
            Replayed(path, change, _described(fault), fault.detail), replace(fault, also=(), outputs={})
        )

    own = own_fault(entry, result)
    if own and is_open:
        return shown(Change.STILL_OPEN, own)
    findings = [each for each in result.findings if fail_on_change or each.signature != CHANGED_FORM]
    standings = bench.known.standings(case, findings, bench.llvm)
    for finding, standing in zip(findings, standings, strict=True):
        # A fixed entry's own fault is a regression, unless it is only an older version's known one.
        is_back = finding is own and (entry.fixed_in or not standing.entry or bench.llvm.is_modelled)
        if standing.preexisting and (is_back or not standing.entry):
            return shown(Change.PREEXISTING, finding)
        if is_open and entry.case.settings.get("depends-on") and finding.blame is not Blame.MODEL:
            continue
        if is_back or standing.is_new:
            return shown(Change.CHANGED if is_open else Change.REGRESSED, finding)
    if is_open and any(each.entry and path.endswith(each.entry) for each in standings):  # in another guise
        return Observed(Replayed(path, Change.STILL_OPEN, _described(result)))
    if reason := why_untold(entry, result, bench.llvm):
        return Observed(Replayed(path, Change.SKIPPED, reason))
    if result.verdict is Verdict.REJECTED and "malformed" not in entry.case.settings:
        return Observed(Replayed(path, Change.CHANGED, "the input is now rejected", result.detail))
    return Observed(Replayed(path, Change.NOW_FIXED if is_open else Change.STILL_FIXED, _described(result)))


def replay(
    entries: Mapping[Path, Reproducer],
    bench: Bench,
    jobs: int,
    fail_on_change: bool = False,
    deadline: float = math.inf,
) -> Iterator[Observed]:
    """In their order. Those that are not done by `deadline` are skipped."""
    works = [
        partial(_replay_entry, path, entry, bench.of_target(entry.case.target), fail_on_change)
        for path, entry in entries.items()
    ]
    with LocalPool(jobs) as pool:
        outcomes = pool.in_order(works, lambda: time.monotonic() > deadline)
        for path in entries:
            yield next(outcomes, None) or Observed(
                Replayed(str(path), Change.SKIPPED, "not reached in the time")
            )


def unreadable(corpus: Corpus) -> list[Replayed]:
    stray = [Replayed(str(path), Change.STRAY, "not a .ll or .bc file") for path in corpus.stray]
    return stray + [Replayed(str(path), Change.DAMAGED, reason) for path, reason in corpus.damaged.items()]
