"""`difftest fuzz`."""

from pathlib import Path
from typing import Any

import click

from difftest.cli import options
from difftest.cli.campaigns import campaign_options, concluded, prepared

_DEFAULT_SECONDS = 60


@click.command("fuzz")
@campaign_options
@click.option(
    "--inputs",
    type=options.FOLDER,
    default="difftest-runs/inputs",
    show_default=True,
    help="Atheris's input corpus, one folder a target. Keep it between runs.",
)
@click.option("--minimise", is_flag=True, help="Only shrink --inputs to those that add coverage.")
def command(jobs: int, inputs: Path, minimise: bool, seconds: float | None, **arguments: Any) -> int:
    """Run a campaign guided by coverage of the models, with Atheris."""
    from difftest.campaign import guided
    from difftest.campaign.launch import conduct
    from difftest.checks import TARGET_NAMES
    from difftest.report.progress import showing_progress

    guided.require_atheris()
    if minimise:
        for target in arguments["targets"] or TARGET_NAMES:
            before, after = guided.minimise(target, inputs / target)
            click.echo(f"{target}: kept {after} of {before} inputs")
        return 0
    campaign = prepared(guided=True, seconds=_DEFAULT_SECONDS if seconds is None else seconds, **arguments)
    with showing_progress(campaign):
        conduct(campaign, jobs, search=lambda: guided.fuzz(campaign, inputs, jobs))
    return concluded(campaign)
