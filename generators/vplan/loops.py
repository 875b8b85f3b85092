"""The frame of one loop: its preheader, its exits, and the values that leave by them."""

from collections.abc import Sequence
from typing import NamedTuple

from generators.vplan import carried, memory
from generators.vplan.body import Body, Statement
from generators.vplan.builder import Loop, Value
from generators.vplan.counting import choose_counting
from generators.vplan.expressions import varying_condition
from generators.vplan.steering import Hint


class _EarlyExit(NamedTuple):
    source: str
    target: str  # the loop's exit block, or a block of its own that leads there
    visible: list[Value]


def write_loop(loop: Loop, statements: Sequence[Statement] = ()) -> None:
    """Add a loop after the present block, and leave its exit block open. By default its body is random."""
    choices = loop.choices
    loop.begin()
    header, exit = loop.fresh("loop"), loop.fresh("exit")
    is_last = choose_counting(loop)
    loop.jump_to(header)
    top = loop.block
    for statement in statements:
        statement(loop)
    early_exits = [] if statements else _fill(loop, exit)
    _use_leftovers(loop)
    if not loop.speculable and choices.chance(0.3):
        loop.jump_to(loop.fresh("latch"))
    for step in loop.at_latch:
        step()
    done, latch = is_last(), loop.block.label
    loop.branch(done, exit, header, loop_id(loop, loop.hints))
    loop.close_loop(top, loop.preheader.label, loop.phis)
    if choices.feature("live-outs", 0.3):
        loop.results += [choices.pick(loop.visible) for _ in range(choices.below(3))]
    _write_exits(loop, exit, latch, early_exits)


def _fill(loop: Loop, exit: str) -> list[_EarlyExit]:
    choices, body = loop.choices, Body(loop)
    body.fill(choices.between(1, 4))
    if loop.speculable:
        # An exit that cannot be counted is accepted only just before the latch.
        leaving = _leave_if(loop, varying_condition(loop), exit)
        body.compute(loop)
        return [leaving]
    early_exits = []
    if not loop.in_lockstep and choices.feature("counted early exit", 0.07):
        for _ in range(choices.pick((1, 1, 2))):
            test = loop.define("i1", f"icmp eq {loop.counter}, {loop.small(loop.counter.type, 127).name}")
            early_exits.append(_leave_if(loop, test, exit))
    body.fill(choices.below(3))
    if choices.feature("reductions", 0.5):
        for _ in range(choices.pick((1, 1, 1, 2, 3))):
            choices.pick(carried.REDUCTIONS)(loop)
    if loop.machine.name == "sve" and choices.feature("histogram", 0.06):
        memory.histogram(loop)
    return early_exits


def _leave_if(loop: Loop, test: Value, exit: str) -> _EarlyExit:
    target, staying = loop.fresh("left") if loop.choices.chance(0.4) else exit, loop.fresh("stay")
    leaving = _EarlyExit(loop.block.label, target, [*loop.visible, loop.counter])
    loop.branch(
        test, *((staying, target) if loop.speculable and loop.choices.chance(0.3) else (target, staying))
    )
    loop.start(staying)
    return leaving


def _use_leftovers(loop: Loop) -> None:
    live_outs = loop.choices.feature("live-outs", 0.3)
    for value in list(loop.unused):
        if loop.untidy and loop.choices.chance(0.15):
            continue
        if loop.speculable or (live_outs and loop.choices.chance(0.5)):
            loop.results.append(value)
        else:
            memory.store(loop, value)


def loop_id(loop: Loop, hints: Sequence[Hint]) -> str:
    """The metadata of a latch's branch."""
    values = [(name, "i1 true" if value is True else f"i32 {value}") for name, value in hints]
    if loop.access_group:
        values.append(("parallel_accesses", loop.access_group))
    nodes = [f'!{{!"llvm.loop.{name}", {value}}}' for name, value in values]
    return f", !llvm.loop {loop.distinct_node(*nodes)}"


def _write_exits(loop: Loop, exit: str, latch: str, early_exits: list[_EarlyExit]) -> None:
    for early in early_exits:
        if early.target != exit:
            loop.start(early.target)
            loop.emit(f"br label %{exit}")
    loop.start(exit)
    finals = []
    for result in loop.results:
        incoming = [f"[ {result.name}, %{latch} ]"]
        for source, target, visible in early_exits:
            value = result if result in visible else loop.invariant(result.type)
            incoming.append(f"[ {value.name}, %{source if target == exit else target} ]")
        finals.append(
            loop.define(result.type, f"phi {result.type} {', '.join(incoming)}", loop.fresh("%out"))
        )
    for result, final in zip(loop.results, finals, strict=True):
        kept = loop.convert(final, loop.truncated.get(result, final.type))
        loop.emit(f"store {kept}, {loop.parameter('ptr')}")
        loop.outside.append(kept)
