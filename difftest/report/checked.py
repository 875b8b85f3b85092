"""The output of `check`: lines, JSON lines, or for several builds a table."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Sequence
from typing import Any, Self

from difftest.campaign.user_files import Checked
from difftest.checks.result import Result
from difftest.oracle import Llvm
from difftest.report.terminal import console, show_result, show_table, verdict_text


def _result_json(result: Result) -> dict[str, Any]:
    return {name: getattr(result, name) for name in ("verdict", "blame", "signature", "detail")}


class CheckReport:
    def __init__(self, builds: Sequence[Llvm], as_json: bool) -> None:
        self._as_json = as_json
        self._names = [_name(build) for build in builds] if len(builds) > 1 else []
        self._rows: list[list[Any]] = []
        self._verdicts: Counter[str] = Counter()

    def __enter__(self) -> Self:
        return self

    def add(self, checked: Checked) -> None:
        file, target = checked.file, checked.case.target
        if self._as_json:
            for position, result in enumerate(checked.results):
                line = {"file": file, "target": target, **_result_json(result)}
                line |= {"also": list(map(_result_json, result.also)), "stats": dict(result.stats)}
                print(json.dumps(line | ({"llvm": self._names[position]} if self._names else {})), flush=True)
        elif self._names:
            self._rows.append([file, target, *[verdict_text(result.verdict) for result in checked.results]])
        else:
            show_result(file, target, checked.results[0])
            self._verdicts[checked.results[0].verdict] += 1

    def __exit__(self, *_: object) -> None:
        if self._rows:
            show_table(["file", "target", *self._names], self._rows)
        elif self._verdicts.total() > 1:
            console.print(", ".join(f"{count} {verdict}" for verdict, count in self._verdicts.most_common()))


def _name(build: Llvm) -> str:
    with build:
        if build.is_embedded:
            return f"{build.version} (embedded)"
        return str(build.directory) if build.version == "unknown" else build.version
