"""Options and argument types that several commands share."""

from __future__ import annotations

import os
import re
from pathlib import Path

import click

from difftest.checks import TARGET_NAMES

TARGET_CHOICES = f"{', '.join(TARGET_NAMES[:-1])} or {TARGET_NAMES[-1]}"
_SECONDS = {"": 1, "s": 1, "m": 60, "h": 3600}


def _duration(value: str) -> float:
    if not re.fullmatch(r"(\d+(\.\d+)?[hms])+|\d+(\.\d+)?", value):
        raise click.BadParameter(f"'{value}' is not a duration such as 90s, 10m or 1h30m")
    return sum(float(number) * _SECONDS[unit] for number, unit in re.findall(r"([\d.]+)([hms]?)", value))


def target_name(value: str) -> str:
    if value not in TARGET_NAMES:
        raise click.BadParameter(f"'{value}' is not one of {', '.join(TARGET_NAMES)}")
    return value


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


INPUT = click.Path(allow_dash=True, readable=False, path_type=Path)
"""A file, or `-` for stdin. `checks.files.read_input` reports a missing one."""
FOLDER = click.Path(file_okay=False, path_type=Path)
EXISTING_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)

llvm_directory = click.option(
    "--llvm",
    "llvm_directory",
    type=EXISTING_FOLDER,
    help="A folder with another build's opt, llc and llvm-dis. Default: the LLVM embedded in llvmlite.",
)
llvm_options = click.option(
    "--llvm-option", "llvm_options", multiple=True, metavar="FLAG", help="A flag for LLVM. Repeatable."
)
timeout = click.option(
    "--timeout",
    type=_duration,
    default="10s",
    metavar="DURATION",
    show_default=True,
    help="CPU time after which one run of LLVM counts as a hang.",
)
targets = click.option(
    "--target",
    "targets",
    type=target_name,
    multiple=True,
    metavar="TARGET",
    help=f"{TARGET_CHOICES}. Repeatable.",
)
jobs = click.option(
    "--jobs",
    "-j",
    type=click.IntRange(1),
    default=_cores,
    metavar="N",
    help="Processes. Default: one a core.",
)
time_budget = click.option(
    "--time", "seconds", type=_duration, metavar="DURATION", help="How long to take, such as 90s, 10m or 2h."
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
corpus = click.option(
    "--corpus", type=FOLDER, help="The regression corpus. Default: ./corpus, else the packaged one."
)
