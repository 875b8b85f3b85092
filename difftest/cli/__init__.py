"""The `difftest` command. Each module here parses one command's arguments and hands over.

They import what they run only when they run, so that `--help` answers at once.
"""

from __future__ import annotations

import gc
import importlib
import io
import os
import signal
import sys
from typing import TYPE_CHECKING

import click

from difftest import __version__

if TYPE_CHECKING:
    from importlib.metadata import EntryPoints

COMMANDS = "difftest.commands"
"""The entry point group of the commands that targets bring."""
_BUILT_IN = (
    "run",
    "nightly",
    "fuzz",
    "check",
    "reduce",
    "replay",
    "corpus",
    "gen",
    "report",
    "refines",
    "dis",
    "types",
    "targets",
)
"""Each is the `command` of the module of that name."""

CANNOT_TELL = 125
TROUBLE = 2
INTERRUPTED = 130


def _brought() -> EntryPoints:
    from importlib.metadata import entry_points  # slow to import

    return entry_points(group=COMMANDS)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*_BUILT_IN, *sorted(_brought().names)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in _BUILT_IN:
            command: click.Command = importlib.import_module(f"difftest.cli.{cmd_name}").command
            return command
        return next((point.load() for point in _brought().select(name=cmd_name)), None)


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}
)
@click.version_option(__version__, prog_name="difftest")
def difftest() -> None:
    """Differential testing and fuzzing of LLVM against pure-Python models.

    Exit status: 0 nothing new, 1 a finding, 2 not tested, bad usage or a failure of the harness.
    """
    from difftest.workers.tuning import tune_python

    tune_python()


def _explain(error: Exception) -> str:
    from difftest.ir.errors import DifftestError, Unsupported

    match error:
        case click.ClickException():
            return error.format_message()
        case Unsupported():
            return f"unsupported: {error}"
        case DifftestError():
            return str(error)
        case OSError():
            return f"{error.filename}: {error.strerror}" if error.filename else str(error)
    if os.environ.get("DIFFTEST_TRACEBACK"):
        raise error
    return f"internal error: {error!r} (set DIFFTEST_TRACEBACK=1 to see where)"


def main() -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell starts background jobs with it ignored
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that LLVM's processes are ended too
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status = difftest.main(prog_name="difftest", standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        status = TROUBLE
    except click.Abort:
        status = INTERRUPTED
    except Exception as error:
        click.echo("difftest: " + " ".join(_explain(error).splitlines()), err=True)
        status = CANNOT_TELL if "--git-bisect" in sys.argv else TROUBLE  # git would take 2 for a bad commit
    gc.freeze()  # Python would walk every object on its way out.
    sys.exit(status)
