"""What a worker does with a finding: confirm it in a fresh process, then reduce it."""

from __future__ import annotations

import time
from collections.abc import Mapping
from dataclasses import dataclass, field

from difftest.campaign.folder import FindingFolder
from difftest.campaign.pools import resident
from difftest.campaign.tally import Finding
from difftest.checks.judge import judge
from difftest.checks.result import Result
from difftest.ir.case import Case
from difftest.oracle import Llvm


@dataclass
class Investigation:
    flaky: bool = False
    reduced: Case | None = None
    detail: str = ""
    outputs: Mapping[str, str] = field(default_factory=dict)
    others: list[tuple[Finding, Case]] = field(default_factory=list)
    """Different faults met on the way."""


def investigate(
    finding: Finding, case: Case, llvm: Llvm, seconds: float, folder: FindingFolder | None
) -> Investigation:
    """Reduces for up to `seconds`, if that is more than 0, and keeps the best so far in `folder`."""
    llvm, deadline, report = resident(llvm), time.monotonic() + seconds, Investigation()

    def afresh(candidate: Case) -> Result | None:
        llvm.refresh()
        return judge(candidate, llvm).find(finding.result)

    def keep_other(candidate: Case, result: Result) -> None:
        report.others.append((Finding.of(case.target, result, None, len(candidate.data)), candidate))

    shown = afresh(case)
    if shown is None:
        return Investigation(flaky=True, detail=finding.detail)
    if seconds > 0:
        from difftest.reduce import reduce_case

        report.reduced = reduce_case(
            case,
            lambda candidate: judge(candidate, llvm),
            shown,
            deadline=deadline,
            on_progress=lambda better: folder.save("reduced", better) if folder else None,
            on_other=keep_other,
        )
        last = afresh(report.reduced)
        report.flaky, shown = last is None, last or shown
    report.detail, report.outputs = shown.detail, dict(shown.outputs)
    return report
