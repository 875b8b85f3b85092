"""Options and argument types that several commands share."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from difftest.campaign.bench import Bench
    from difftest.store.corpus import Corpus

Command = Callable[..., Any]

_SECONDS = {"": 1, "s": 1, "m": 60, "h": 3600}
_TARGET_OPTIONS = "difftest.target_options"


def _duration(value: str) -> float:
    if not re.fullmatch(r"(\d+(\.\d+)?[hms])+|\d+(\.\d+)?", value):
        raise click.BadParameter(f"'{value}' is not a duration such as 90s, 10m or 1h30m")
    return sum(float(number) * _SECONDS[unit] for number, unit in re.findall(r"([\d.]+)([hms]?)", value))


def _size(value: str) -> int:
    found = re.fullmatch(r"(\d+(?:\.\d+)?) ?([KMGT]?)(?:I?B)?", value.upper())
    size = int(float(found[1]) * 1024 ** " KMGT".index(found[2] or " ")) if found else 0
    if size < 1 << 20:
        raise click.BadParameter(f"'{value}' is not a size such as 512M or 8G")
    return size


def _shard(value: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d+)/(\d+)", value)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise click.BadParameter(f"'{value}' is not I/N with I from 1 to N")
    return int(found[1]), int(found[2])


def target_name(value: str) -> str:
    from difftest.checks.registry import target_named

    return target_named(value).name


def build_name(value: str) -> str:
    if value != "embedded" and not Path(value).is_dir():
        raise click.BadParameter(f"'{value}' is neither a folder nor 'embedded'")
    return value if value == "embedded" else str(Path(value).absolute())


def _only_build(_context: click.Context, _option: click.Parameter, names: tuple[str, ...]) -> str | None:
    if len(names) > 1:
        raise click.UsageError("this command tests one --llvm; to compare it with another, use --baseline")
    return next((name for name in names if name != "embedded"), None)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


class TargetsCommand(click.Command):
    """Also takes the targets' own options. Loading them all is slow, so only an unknown option does it."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        known = {name for parameter in self.params for name in parameter.opts}
        if "-h" in args or any(
            word.startswith("--") and word.partition("=")[0] not in known for word in args
        ):
            from difftest.checks.registry import all_targets

            for target in all_targets():
                for name, option in target.options.items():
                    keep = partial(_keep_target_option, target.name, name)
                    described: dict[str, Any] = {"multiple": True, "expose_value": False, "callback": keep}
                    described |= option._asdict()
                    self.params += [click.Option([f"--{name}"], **described)] * (f"--{name}" not in known)
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        given = ctx.meta.get(_TARGET_OPTIONS, {})
        implied = (target for target, _ in given)
        ctx.params["targets"] = tuple(dict.fromkeys([*ctx.params["targets"], *implied]))
        ctx.params["target_options"] = {name: values for (_, name), values in given.items()}
        return super().invoke(ctx)


def _keep_target_option(target: str, name: str, context: click.Context, _: object, values: object) -> None:
    if values:
        context.meta.setdefault(_TARGET_OPTIONS, {})[target, name] = values


def bench(
    llvm_directory: str | None = None,
    llvm_options: tuple[str, ...] = (),
    timeout: float | None = None,
    memory: int | None = None,
    baseline: str | None = None,
    target_options: dict[str, tuple[str, ...]] | None = None,
    corpus: Corpus | None = None,
) -> Bench:
    """From the values of the options below."""
    from difftest.campaign.bench import Bench
    from difftest.checks.known import Known
    from difftest.oracle import Limits, llvm_named

    limits = Limits(timeout or Limits.seconds, memory or Limits.memory_bytes)
    known = Known(corpus.open_entries() if corpus else (), llvm_named(baseline, limits) if baseline else None)
    return Bench(llvm_named(llvm_directory, limits), known, llvm_options, target_options or {})


INPUT = click.Path(allow_dash=True, readable=False, path_type=Path)
"""A file, or `-` for stdin. `store.files.read_input` reports a missing one."""
FOLDER = click.Path(file_okay=False, path_type=Path)
EXISTING_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)

llvm_directory = click.option(
    "--llvm",
    "llvm_directory",
    type=build_name,
    multiple=True,
    callback=_only_build,
    metavar="DIRECTORY",
    help="A folder with another build's opt, llc and llvm-dis. Default: the LLVM embedded in llvmlite.",
)
baseline = click.option(
    "--baseline",
    type=build_name,
    metavar="DIRECTORY",
    help="The build from before the change, or 'embedded'. Only what it does not do too is new.",
)
fail_on_change = click.option(
    "--fail-on-change", is_flag=True, help="Fail when the output changed, though its behaviour is kept."
)
llvm_options = click.option(
    "--llvm-option", "llvm_options", multiple=True, metavar="FLAG", help="A flag for LLVM. Repeatable."
)
limits = together(
    click.option(
        "--timeout",
        type=_duration,
        metavar="DURATION",
        help="CPU time after which one run of LLVM counts as a hang. Default: 10s.",
    ),
    click.option("--memory", type=_size, metavar="SIZE", help="The limit for one run of LLVM. Default: 4G."),
)
build = together(llvm_directory, llvm_options, limits)
targets = click.option(
    "--target",
    "targets",
    type=target_name,
    multiple=True,
    metavar="TARGET",
    help="One of those that `difftest targets` lists. Repeatable.",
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
shard = click.option("--shard", type=_shard, metavar="I/N", help="Take every Nth case, from the Ith.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
corpus = together(
    click.option(
        "--corpus", type=FOLDER, help="Your corpus, which lies over the packaged one. Default: ./corpus."
    ),
    click.option("--no-packaged", is_flag=True, help="Leave the packaged corpus out."),
)
