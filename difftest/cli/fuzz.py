"""`difftest fuzz`."""

from pathlib import Path
from typing import Any

import click

from difftest.cli import campaigns, options

_DEFAULT_SECONDS = 60


@click.command("fuzz", cls=options.TargetsCommand)
@campaigns.random_seed
@campaigns.campaign_options
@campaigns.coverage
@campaigns.inputs
@click.option("--minimise", is_flag=True, help="Only shrink --inputs to those that add coverage.")
def command(jobs: int, inputs: Path, minimise: bool, out: Path | None, **arguments: Any) -> int:
    """Run a campaign guided by coverage of the models and of LLVM, with Atheris."""
    from difftest.campaign import guided
    from difftest.campaign.launch import conduct, prepare
    from difftest.checks.registry import all_targets
    from difftest.report.progress import showing_progress

    guided.require_atheris()
    if minimise:
        for target in arguments["targets"] or [target.name for target in all_targets()]:
            before, after = guided.minimise(target, inputs / target)
            click.echo(f"{target}: kept {after} of {before} inputs")
        return 0
    given, policy = campaigns.chosen(guided=True, **arguments)
    campaign = prepare({"seconds": _DEFAULT_SECONDS, **given}, out, policy)
    with showing_progress(campaign):
        conduct(campaign, jobs, search=lambda: guided.fuzz(campaign, inputs, jobs))
    return campaigns.concluded(campaign.summary, campaign.folder, campaign.arcs, campaign.interrupted)
