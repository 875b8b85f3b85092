"""`difftest reduce`."""

from functools import partial
from pathlib import Path

import click

from difftest.cli import options


@click.command("reduce")
@click.argument("file", type=options.INPUT)
@click.option(
    "--output",
    "-o",
    required=True,
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    help="Where the best result so far is kept. `-` prints the last one.",
)
@click.option(
    "--target",
    type=options.target_name,
    metavar="TARGET",
    help=f"{options.TARGET_CHOICES}. Default: the file's own, else the one with the gravest finding.",
)
@click.option(
    "--test",
    "script",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="SCRIPT",
    help="An llvm-reduce test script: it exits 0 if the file that it is given is interesting.",
)
@click.option(
    "--test-arg",
    "script_arguments",
    multiple=True,
    metavar="ARG",
    help="An argument for the script, put before the file. Repeatable.",
)
@options.time_budget
@options.jobs
@options.llvm_directory
@options.llvm_options
@options.timeout
def command(
    file: Path,
    output: Path,
    target: str | None,
    script: Path | None,
    script_arguments: tuple[str, ...],
    seconds: float | None,
    jobs: int,
    llvm_directory: Path | None,
    llvm_options: tuple[str, ...],
    timeout: float,
) -> None:
    """Minimise a finding, or whatever a test script accepts."""
    if script and (target or llvm_options):
        raise click.UsageError("with --test the script runs LLVM, so --target and --llvm-option do not apply")
    if script_arguments and not script:
        raise click.UsageError("--test-arg needs --test")

    from difftest.oracle import Limits, Llvm
    from difftest.reduce.files import Reduction

    with Llvm(llvm_directory, Limits(timeout)) as llvm:
        reduction = Reduction(file, output, llvm, partial(click.echo, err=True), jobs, seconds)
        if script:
            reduction.against_script(script, script_arguments)
        else:
            reduction.against_check(target, llvm_options)
