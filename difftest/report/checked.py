"""The output of `check`: lines, JSON lines, or for several builds a table."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Sequence
from typing import Any, Self

from rich.text import Text

from difftest.campaign.bench import Bench
from difftest.campaign.user_files import Checked
from difftest.checks.known import Standing
from difftest.checks.result import CHANGED_FORM, Result, Verdict
from difftest.report.terminal import console, say, show_detail, show_table, verdict_text, visible


class CheckReport:
    def __init__(self, benches: Sequence[Bench], as_json: bool, fail_on_change: bool = False) -> None:
        self._as_json, self._builds = as_json, [bench.llvm for bench in benches]
        self._has_baseline = benches[0].known.baseline is not None
        self._forgives_change = self._has_baseline and not fail_on_change
        self._rows: list[list[Any]] = []
        self._verdicts: Counter[str] = Counter()
        self._judged: Counter[str] = Counter()
        self._reasons: dict[str, str] = {}
        self.has_failed = False

    def __enter__(self) -> Self:
        return self

    def add(self, checked: Checked) -> None:
        file, target = checked.file, checked.case.target
        for result, standings in zip(checked.results, checked.standings, strict=True):
            self._judged[target] += result.verdict is not Verdict.UNSUPPORTED
            self._reasons[target] = result.signature or ""
            self.has_failed |= any(
                standing.is_new and not (self._forgives_change and finding.signature == CHANGED_FORM)
                for finding, standing in zip(result.findings, standings, strict=True)
            )
        if self._as_json:
            for position in range(len(self._builds)):
                print(
                    json.dumps({"file": file, "target": target, **self._line(checked, position)}), flush=True
                )
        elif len(self._builds) > 1:
            self._rows.append([file, target, *[verdict_text(result.verdict) for result in checked.results]])
        else:
            _show(f"{file}: {target}: ", checked.results[0], checked.standings[0])
            self._verdicts[checked.results[0].verdict] += 1

    def _line(self, checked: Checked, position: int) -> dict[str, Any]:
        result, standings = checked.results[position], checked.standings[position] or [Standing()]
        first, *also = (
            {name: getattr(part, name) for name in ("verdict", "blame", "signature", "detail")}
            | ({"pass": part.guilty_pass} if part.guilty_pass else {})
            | ({"preexisting": standing.preexisting} if self._has_baseline else {})
            for part, standing in zip((result, *result.also), standings, strict=True)
        )
        line = first | {"also": also, "stats": dict(result.stats), "compared": dict(result.compared)}
        if len(self._builds) == 1:
            return line
        build = self._builds[position]
        is_plain = build.directory and [each.version for each in self._builds].count(build.version) == 1
        return line | {"llvm": build.version if is_plain and build.version != "unknown" else build.name}

    def untested(self, named: Sequence[str]) -> str | None:
        """Why the absence of a finding says nothing, if that is so."""
        idle = [target for target, count in self._judged.items() if not count]
        if len(idle) < len(self._judged):
            idle = [target for target in idle if target in named]
        return "; ".join(f"{target} judged nothing: {self._reasons[target]}" for target in idle) or None

    def __exit__(self, *_: object) -> None:
        if self._rows:
            show_table(["file", "target", *[build.name for build in self._builds]], self._rows)
        elif self._verdicts.total() > 1:
            say(", ".join(f"{count} {verdict}" for verdict, count in self._verdicts.most_common()))


def _show(place: str, result: Result, standings: Sequence[Standing]) -> None:
    for part, standing in zip((result, *result.also), standings or [Standing()], strict=True):
        notes = ", ".join(filter(None, [part.blame, "preexisting" * standing.preexisting]))
        rest = (f" ({notes})" if notes else "") + (f": {part.signature}" if part.signature else "")
        console.print(Text.assemble(visible(place), verdict_text(part.verdict), visible(rest)))
        is_partial = part.verdict is Verdict.AGREE and part.stats.get("changed functions declined")
        if part.verdict.is_finding or part.verdict is Verdict.REJECTED or is_partial:
            show_detail(part.detail)
