"""`difftest corpus`."""

from pathlib import Path
from typing import Any

import click

from difftest.cli import TROUBLE, options

_own_corpus = click.option(
    "--corpus", type=options.FOLDER, default="corpus", help="The corpus to change. Default: ./corpus."
)


@click.group("corpus")
def command() -> None:
    """Keep the regression corpus."""


@command.command()
@_own_corpus
def init(corpus: Path) -> None:
    """Copy the packaged entries into your corpus, to edit them there. None of yours is replaced."""
    from difftest.store.corpus import copy_packaged

    click.echo(f"copied {copy_packaged(corpus)} packaged entries to {corpus}")


@command.command(cls=options.TargetsCommand)
@click.argument("paths", type=options.INPUT, nargs=-1, required=True)
@_own_corpus
@options.targets
@click.option("--fixed", is_flag=True, help="Insist that the fault no longer shows.")
@click.option("--name", help="The entry's file name. Default: from its signature.")
@click.option("--upstream", default="", metavar="URL", help="The fault's report in LLVM's tracker.")
@click.option("--note", default="", help="Its cause, in a sentence.")
@options.build
def add(
    paths: tuple[Path, ...],
    corpus: Path,
    targets: tuple[str, ...],
    fixed: bool,
    name: str | None,
    upstream: str,
    note: str,
    **build: Any,
) -> int:
    """Add files, findings or a run's new findings: open if they fail now, else fixed."""
    from dataclasses import replace

    from difftest.campaign.upkeep import as_confirmed, candidates, entry_for
    from difftest.ir import InputError
    from difftest.report.terminal import say, warn
    from difftest.store.corpus import Corpus

    entries, status = Corpus.layered(corpus, may_be_new=True), 0
    bench = options.bench(**build)
    source = click.get_current_context().get_parameter_source("llvm_directory")
    is_build_named = fixed or source is not click.core.ParameterSource.DEFAULT
    bench.require_options(targets)
    for path, run, sightings in candidates(paths):
        try:
            if run and run.llvm_directory and not is_build_named:
                entry = as_confirmed(path, sightings)
            else:
                entry = entry_for(path, targets, bench, fixed, sightings)
        except InputError as error:
            warn(str(error))
            status = TROUBLE
            continue
        entry = replace(entry, upstream=upstream or entry.upstream, note=note or entry.note)
        say(f"{entry.status}: {entries.add(entry, name or (None if entry.result else path.stem))}")
    return status


@command.command()
@click.argument("paths", type=options.INPUT, nargs=-1, required=True)
@click.option("--note", help="Its cause, in a sentence.")
@click.option("--upstream", metavar="URL", help="The fault's report in LLVM's tracker.")
@click.option("--tracker", type=click.Choice(["none found"]), help="The tracker was searched in vain.")
@click.option("--harm", type=click.Choice(["value", "poison"]), help="What a miscompile makes wrong.")
@click.option("--component", help="The pass or back end that is at fault.")
@click.option("--confirmed", help="How it was confirmed without the referee.")
@click.option("--from-c", help="How C or C++ reaches it at -O2, or why not.")
@click.option(
    "--found", type=click.Choice(["campaign", "aided"]), help="Whether a campaign found it unaided."
)
def triage(paths: tuple[Path, ...], **fields: str | None) -> None:
    """Record what you have learnt of entries' faults, in place. LLVM is not run."""
    from dataclasses import replace

    from difftest.ir import InputError
    from difftest.store.reproducer import load_reproducer, save_reproducer

    given: dict[str, Any] = {name: value for name, value in fields.items() if value is not None}
    plain = {name: given.pop(name) for name in ("note", "upstream") if name in given}
    for path in paths:
        entry = load_reproducer(path)
        if not entry.case.target or not path.is_file():
            raise InputError(f"{path}: is no entry; use `difftest corpus add`")
        save_reproducer(replace(entry, triage=replace(entry.triage, **given), **plain), path)


@command.command("list")
@options.corpus
@options.as_json
def list_entries(corpus: Path | None, no_packaged: bool, as_json: bool) -> None:
    """Show each entry with its status and signature."""
    from difftest.report.corpus import show_entries
    from difftest.store.corpus import Corpus

    entries = Corpus.layered(corpus, packaged=not no_packaged and not corpus)
    show_entries(entries, as_json)
    for reason in entries.damaged.values():
        click.echo(f"difftest: warning: {reason}", err=True)


@command.command()
@_own_corpus
@options.build
@options.jobs
@click.option("--dry-run", is_flag=True, help="Only say what would be done.")
def prune(corpus: Path, jobs: int, dry_run: bool, **build: Any) -> None:
    """Mark your open entries that no longer fail as fixed, and remove duplicates."""
    from difftest.campaign import upkeep
    from difftest.campaign.replay import replay
    from difftest.report.progress import counted
    from difftest.report.terminal import say
    from difftest.store.corpus import Corpus

    own = Corpus.layered(corpus)
    entries = {path: entry for path, entry in own.entries.items() if entry.status == "open"}
    bench = options.bench(corpus=own, **build)
    with bench.llvm:
        observed = list(counted(replay(entries, bench, jobs), len(entries), "replaying"))
        say("\n".join(upkeep.prune(own, observed, bench.llvm, dry_run)) or "nothing to prune")
    if skipped := sum(not each.replayed.change.was_judged for each in observed):
        say(f"{skipped:,} could not be judged, and stay open")
