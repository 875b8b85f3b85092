"""`difftest run`."""

import re
from pathlib import Path
from typing import Any

import click

from difftest.cli.campaigns import campaign_options, concluded, prepared


def _shard(value: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d+)/(\d+)", value)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise click.BadParameter(f"'{value}' is not I/N with I from 1 to N")
    return int(found[1]), int(found[2])


@click.command("run")
@click.option("--cases", type=click.IntRange(0), metavar="N", help="Cases for each target. Default: 100.")
@campaign_options
@click.option(
    "--mutate",
    type=click.Path(exists=True, path_type=Path),
    multiple=True,
    help="Mutate these .ll and .bc files, in place of generating. Repeatable.",
)
@click.option("--shard", type=_shard, metavar="I/N", help="Take every Nth case, from the Ith.")
@click.option("--resume", is_flag=True, help="Continue the run in --out.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
def command(jobs: int, scheduler: str | None, mutate: tuple[Path, ...], **arguments: Any) -> int:
    """Run a campaign: generate cases, judge them, and reduce what is new."""
    from difftest.campaign.launch import conduct
    from difftest.report.progress import showing_progress

    campaign = prepared(mutate=tuple(str(path.absolute()) for path in mutate), **arguments)
    with showing_progress(campaign):
        conduct(campaign, jobs, scheduler)
    return concluded(campaign)
