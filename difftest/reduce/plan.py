"""The stages of a reduction, from the coarsest to the last polish."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from difftest.checks.judge import step
from difftest.checks.reading import to_module
from difftest.ir import print_module
from difftest.ir.case import Case
from difftest.reduce import records
from difftest.reduce.moves import Pass
from difftest.reduce.order import rank
from difftest.reduce.passes import COARSE, FINE, POLISHING, STRIPPING, TIDYING, target, text
from difftest.reduce.passes.globals import remove_function_bodies
from difftest.reduce.search import OutOfTime, Search

_FIRST_PATIENCE = 12
_TESTS_TO_SPARE = 120  # A reduction that took fewer can afford a second attempt.
_PROMISING = 1.5  # One that is still more times as large as the first after the coarse passes is given up.
_FEWEST_INSTRUCTIONS = 2  # One that matters, and a return.


def minimise(
    case: Case,
    interesting: Callable[[Case], bool],
    *,
    opening: Sequence[Pass] = (),
    extra_passes: Sequence[Pass] = (),
    plain_settings: Sequence[Mapping[str, str]] = (),
    detour: Pass | None = None,
    jobs: int = 1,
    deadline: float | None = None,
    on_progress: Callable[[Case], object] | None = None,
) -> Case:
    """The simplest interesting case found by the deadline. `case` itself must be interesting."""
    search = Search(case, interesting, jobs=jobs, deadline=deadline, on_progress=on_progress)
    with search, suppress(OutOfTime):
        for first in opening:
            search.run_once(first, _FIRST_PATIENCE)
        opened = search.current
        if _restate_as_printed(search) or _reduce_as_spelt(search):
            _settle(search, plain_settings)
            _rough_out(search, extra_passes)
            _finish(search, extra_passes, plain_settings)
            if detour:
                _take_detour(search, search.best, detour, extra_passes)
                _take_detour(search, opened, detour, extra_passes)
    return search.best


def _reduce_as_spelt(search: Search) -> bool:
    """For a fault that lies in the encoding or the spelling; whether it came free of those in the end."""
    case = search.current
    if not search.restate(replace(case, expected=None)):
        return False
    passes = records.PASSES if isinstance(case.data, bytes) else (text.remove_definitions, text.remove_lines)
    search.run([*passes, target.remove_options])
    return _restate_as_printed(search)


def _rough_out(search: Search, extra_passes: Sequence[Pass]) -> None:
    search.run_once(remove_function_bodies, _FIRST_PATIENCE)
    search.run_once(STRIPPING)
    _cut_down(search)
    for once in (*COARSE, *extra_passes):
        search.run_once(once)


def _finish(
    search: Search, extra_passes: Sequence[Pass], plain_settings: Sequence[Mapping[str, str]]
) -> None:
    for once in (POLISHING, *TIDYING):
        search.run_once(once)
    while True:
        search.run([*COARSE, *extra_passes, *FINE, *TIDYING])
        if not _settle(search, plain_settings):
            break
    search.run_once(text.omit_alignments)


def _take_detour(search: Search, start: Case, detour: Pass, extra_passes: Sequence[Pass]) -> None:
    """Leave a local minimum by a move that is no simpler, in the hope that the passes then get further."""
    if rank(search.best).instructions <= _FEWEST_INSTRUCTIONS or search.tests > _TESTS_TO_SPARE:
        return
    moves = detour.moves(start)
    for index in range(moves.count):
        case = moves.make(range(index, index + 1))
        if case and _opcodes(case) != _opcodes(start) and search.restate(case):
            _rough_out(search, extra_passes)
            if search.instructions <= _PROMISING * rank(search.best).instructions:
                _finish(search, extra_passes, ())
            return


def _opcodes(case: Case) -> list[str]:
    return sorted(instruction.opcode for instruction in to_module(case.data).instructions())


def _cut_down(search: Search) -> None:
    """On a large input a pass that keeps failing makes way, since another may remove what it labours on."""
    patience = _FIRST_PATIENCE
    while (before := search.instructions) > 4 * patience:
        for coarse in COARSE:
            search.run_once(coarse, patience)
        if search.instructions > before * 3 // 4:
            patience *= 4


def _settle(search: Search, plain_settings: Sequence[Mapping[str, str]]) -> bool:
    """Move to the plainest settings that show the fault; whether those are new."""
    case = search.current
    any(search.restate(replace(case, settings=settings)) for settings in plain_settings)
    return search.current != case


def _restate_as_printed(search: Search) -> bool:
    """Every pass over IR yields text as our printer spells it, so the fault must survive that."""
    case = search.current
    sources = [case.expected, case.data] if isinstance(case.data, bytes) else [case.data]
    for source in filter(None, sources):
        printed = None
        with step([]):  # The fault being reduced may be that this very step fails.
            printed = print_module(to_module(source))
        if printed is not None and search.restate(replace(case, data=printed, expected=None), as_best=True):
            return True
    return False
