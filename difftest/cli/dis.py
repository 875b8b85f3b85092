"""`difftest dis`."""

import gc
from pathlib import Path

import click

from difftest.cli import options


@click.command("dis")
@click.argument("file", type=options.INPUT)
def command(file: Path) -> None:
    """Read bitcode, IR text or a back end's output in Python alone, and print it as IR."""
    # The module lives until the process ends, so looking for garbage in it, even at exit, is wasted time.
    gc.disable()
    from difftest.ir import print_module
    from difftest.store.files import load_module

    click.echo(print_module(load_module(file)), nl=False, color=True)  # spares a search for escape codes
    gc.freeze()
