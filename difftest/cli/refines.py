"""`difftest refines`."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from itertools import starmap
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from difftest.cli import options
from difftest.ir.errors import InputError

if TYPE_CHECKING:
    from difftest.ir import Module
    from difftest.semantics import Judgement

_STATUS = {"no-counterexample": 0, "counterexample": 1, "cannot-judge": 2}
_LEAD = {"counterexample": "does not refine\n", "cannot-judge": "cannot judge: "}


@dataclass
class _Entry:
    source: str
    target: str
    input: dict[str, Any] | None = None


@dataclass
class _Stored:
    functions: list[_Entry]


@click.command("refines")
@click.argument("file", type=options.INPUT)
@click.argument("tgt", type=options.INPUT, required=False)
@click.option("--replay", type=options.INPUT, help="Try only the inputs in this output of --json.")
@options.as_json
def command(file: Path, tgt: Path | None, replay: Path | None, as_json: bool) -> int:
    """Does @tgt behave like @src, or the second file like the first? Needs no LLVM.

    Exit status: 0 no counterexample, 1 a counterexample, 2 cannot judge.
    """
    from difftest.checks.formats import Output
    from difftest.report.terminal import visible
    from difftest.semantics import Outcome
    from difftest.store.files import display_name, load_module, load_output

    target = load_output(tgt) if tgt else None
    source = load_module(file, None if isinstance(target, Output) else target)
    coming: Iterable[Judgement]
    if replay:
        if isinstance(target, Output):
            raise InputError("--replay needs both functions as IR")
        coming = _replay(replay, source, target or source)
    else:
        with_bar = as_json or not sys.stdout.isatty()  # Else the results themselves show progress.
        coming = (
            target.judged(source) if isinstance(target, Output) else judge_pairs(source, target, with_bar)
        )
    judgements = []
    for each in coming:
        judgements.append(each)
        if not as_json:
            pair = each.source if each.source == each.target else f"{each.source} -> {each.target}"
            click.echo(visible(f"{pair}: {_LEAD.get(each.outcome, '')}{each.detail}"))
    if not judgements:
        problem = "no definitions of @src and @tgt; to compare two modules, name a second file"
        problem = "the two files define no function of the same name" if tgt else problem
        raise InputError(f"{display_name(file)}: {problem}")
    outcome = min((each.outcome for each in judgements), key=list(Outcome).index)
    if as_json:
        functions = list(map(_as_json, judgements))
        click.echo(
            json.dumps({"format": 1, "file": display_name(file), "outcome": outcome, "functions": functions})
        )
    return _STATUS[outcome]


def judge_pairs(source: Module, target: Module | None = None, with_bar: bool = False) -> Iterator[Judgement]:
    """Each `@srcX` against `@tgtX`; or, given two modules, each function against its namesake."""
    from difftest.semantics import THOROUGH, Referee

    referee = Referee(source, THOROUGH)
    if target is None:
        defined = {function.name: function for function in source.definitions}
        twins = ((name, "tgt" + name.removeprefix("src")) for name in defined if name.startswith("src"))
        pairs = [(defined[a], defined[b]) for a, b in twins if b in defined]
    elif len(source.definitions) == len(target.definitions) == 1:
        pairs = [(source.definitions[0], target.definitions[0])]
    else:
        pairs = referee.pairs(target)
    if not (with_bar and sys.stderr.isatty()):
        yield from starmap(referee.judge_function, pairs)
        return
    with click.progressbar(pairs, label="judging", show_pos=True, file=sys.stderr) as counted:
        yield from starmap(referee.judge_function, counted)


def _replay(stored: Path, source: Module, target: Module) -> list[Judgement]:
    from difftest.semantics import Input, Referee
    from difftest.store.files import display_name, from_json, read_input

    place = display_name(stored)
    answer = from_json(read_input(stored), _Stored, place)
    referee, judgements = Referee(source), []
    for each in (each for each in answer.functions if each.input):
        first, second = source.function(each.source[1:]), target.function(each.target[1:])
        if not (first and first.blocks and second and second.blocks):
            raise InputError(
                f"{place}: its input is for {each.source} and {each.target}, which are not both defined"
            )
        given = from_json(json.dumps({"format": 1} | (each.input or {})), Input, place)
        judgements.append(referee.replay(first, second, given))
    if not judgements:
        raise InputError(f"{place}: holds no input")
    return judgements


def _as_json(judgement: Judgement) -> dict[str, object]:
    example = judgement.counterexample
    fields = {name: getattr(judgement, name) for name in ("source", "target", "outcome", "inputs", "detail")}
    shown = example or judgement.untrusted
    return fields | {
        "arguments": example and example.arguments,
        "input": shown and asdict(shown.input),
        "proved": judgement.proved,
        "blocks_missed": judgement.blocks_missed,
    }
