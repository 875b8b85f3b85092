"""What a worker does with a finding: confirm it in a fresh process, then reduce it."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

from difftest.campaign.bench import Bench
from difftest.checks.judge import judge
from difftest.checks.known import may_show_as
from difftest.checks.result import Naming, Result, Verdict
from difftest.ir.case import Case
from difftest.oracle import Llvm
from difftest.store.tally import Finding
from difftest.workers.pools import resident

_HASTE = 10
"""A hang is reduced under a time limit this many times shorter, and then confirmed under the real one."""


@dataclass
class Investigation:
    case: Case
    """As the build's own tools read it."""
    shown: Result | None
    """None if the fault did not show again."""
    is_reduced: bool = False
    others: list[tuple[Finding, Case]] = field(default_factory=list)
    """Different faults met on the way."""


def investigate(
    finding: Finding, case: Case, bench: Bench, seconds: float, keep: Callable[[Case], object]
) -> Investigation:
    """Reduces for up to `seconds`, if that is more than 0, and tells `keep` of the best so far."""
    bench, deadline = bench.here(case.target), time.monotonic() + seconds
    llvm = bench.llvm

    def afresh(candidate: Case) -> Investigation:
        llvm.refresh()
        candidate = replace(candidate, data=llvm.spelling(candidate.data))
        return Investigation(candidate, judge(candidate, llvm).find(finding.result))

    first = afresh(case)
    if first.shown is None or seconds <= 0:
        return first

    from difftest.reduce.finding import reduce_case, upgraded

    best, others, note = [case], list[tuple[Case, Result]](), ""

    def keep_best(better: Case) -> None:
        best.append(better)
        keep(better)

    limits = replace(llvm.limits, seconds=llvm.limits.seconds / _HASTE)
    check = partial(
        judge,
        confirmed=False,
        llvm=resident(Llvm(llvm.directory, limits)) if finding.verdict is Verdict.HANG else llvm,
    )
    try:
        # A case that was confirmed before is stored in the build's dialect.
        is_respelt = finding.confirmed and isinstance(case.data, str) and not llvm.is_modelled
        start = upgraded(case, first.shown, llvm) if is_respelt else case
        keep_best(
            reduce_case(
                start,
                _staying_new(check, finding, bench),
                first.shown,
                deadline=deadline,
                on_progress=keep_best,
                on_other=lambda *other: others.append(other),
            )
        )
    except Exception as error:  # one finding's trouble must not cost a night its other findings
        note = f"\nThe reduction stopped early: {error!r}"
    last = afresh(best[-1])
    report = last if last.shown else first
    assert report.shown
    shown = replace(report.shown, detail=report.shown.detail + note)
    met = [found for other in others if (found := _incidental(*other, bench))]
    return Investigation(report.case, shown, is_reduced=True, others=met)


def _staying_new(check: Callable[[Case], Result], finding: Finding, bench: Bench) -> Callable[[Case], Result]:
    """A new fault must not slide into a known one that has its signature."""

    def checked(candidate: Case) -> Result:
        result = check(candidate)
        same = result.find(finding.result)
        if same and not bench.known.standings(candidate, [same], bench.llvm)[0].is_new:
            return Result(Verdict.UNSUPPORTED)
        return result

    is_shared = bench.known.baseline or any(
        each.fault.signature == finding.signature for each in bench.known.entries
    )
    return checked if finding.new and is_shared else check


def _incidental(case: Case, result: Result, bench: Bench) -> tuple[Finding, Case] | None:
    """On another build, only a fault with a name of its own that the embedded LLVM does not have."""
    llvm = bench.llvm
    if llvm is not llvm.reference and (
        result.naming is not Naming.CAUSE
        or any(may_show_as(seen, result, llvm) for seen in judge(case, llvm.reference).findings)
    ):
        return None
    case, result = bench.pinned(case, result)
    (standing,) = bench.known.standings(case, [result], llvm)
    return replace(Finding.of(case, result, None, standing), incidental=True), case
