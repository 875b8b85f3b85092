"""A campaign's progress: live bars on a terminal, and a plain line now and then elsewhere."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from rich.progress import BarColumn, Progress, TextColumn

from difftest.campaign.run import Campaign
from difftest.report.overview import counts, subject
from difftest.report.terminal import console, say

T = TypeVar("T")

_FEWEST_TO_COUNT = 8
_FIRST_LINE_SECONDS = 5
_MAX_SECONDS_BETWEEN_LINES = 60
_REDRAW_SECONDS = 0.1


@contextmanager
def showing_progress(campaign: Campaign, is_announced: bool = True) -> Iterator[None]:
    if is_announced:
        say(f"{subject(campaign.summary)}, writing to {campaign.folder}")
    columns = (TextColumn("{task.description}"), BarColumn(), TextColumn("{task.fields[note]}", markup=False))
    live = console.is_terminal
    # Redrawn from the campaign's own loop: a drawing thread would not mix with forking workers.
    with Progress(*columns, console=console, auto_refresh=False, transient=True, disable=not live) as bars:
        announce, draw = _announcer(campaign), _bars(campaign, bars) if live else _lines(campaign)

        def on_progress(_: Campaign) -> None:
            announce()
            draw()

        campaign.on_progress = on_progress
        yield


def counted(items: Iterable[T], total: int, what: str) -> Iterator[T]:
    """With a bar on a terminal, and elsewhere a line on stderr at each quarter."""
    with Progress(
        console=console, auto_refresh=False, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task(what, total=total)
        for done, item in enumerate(items, 1):
            bar.update(task, completed=done, refresh=True)
            if not console.is_terminal and total >= _FEWEST_TO_COUNT and done % (total // 4) == 0:
                print(f"{what}: {done:,} of {total:,}", file=sys.stderr)
            yield item


def _announcer(campaign: Campaign) -> Callable[[], None]:
    said: set[tuple[str, str]] = set()

    def announce() -> None:
        while campaign.notices:
            say(campaign.notices.pop(0))
        for verb, findings in (("found", campaign.summary.failing()), ("reducing", campaign.investigating)):
            for finding in findings:
                if (verb, finding.id) not in said:
                    said.add((verb, finding.id))
                    say(f"{verb} {finding.target} {finding.verdict}: {finding.signature}")

    return announce


def _lines(campaign: Campaign) -> Callable[[], None]:
    due = campaign.elapsed + _FIRST_LINE_SECONDS

    def draw() -> None:
        nonlocal due
        if campaign.elapsed >= due:
            console.print(f"{campaign.elapsed:.0f}s: {counts(campaign.summary)}")
            due = campaign.elapsed + min(campaign.elapsed, _MAX_SECONDS_BETWEEN_LINES)

    return draw


def _bars(campaign: Campaign, bars: Progress) -> Callable[[], None]:
    plan, drawn = campaign.plan, 0.0
    tasks = {target: bars.add_task(target, total=1, note="") for target in campaign.summary.targets}

    def draw() -> None:
        nonlocal drawn
        if campaign.elapsed - drawn < _REDRAW_SECONDS:
            return
        drawn = campaign.elapsed
        for target, task in tasks.items():
            tally = campaign.summary.targets[target]
            done = max(
                tally.cases / plan.share if plan.share else 0, drawn / plan.seconds if plan.seconds else 0
            )
            verdicts = "".join(f", {count:,} {verdict}" for verdict, count in tally.verdicts.most_common())
            bars.update(task, completed=done, note=f"{tally.cases:,} cases{verdicts}")
        bars.refresh()

    return draw
