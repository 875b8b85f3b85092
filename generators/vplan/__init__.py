"""Random loops that LLVM's loop vectorizer accepts.

A case is one function with one counted loop, for one machine, with the options that steer the vectorizer.
The loop is only ever compiled, never run, so its arrays and arithmetic need not make sense.
"""

from __future__ import annotations

from difftest.ir.case import Case
from difftest.ir.choices import Choices
from generators.vplan import carried, memory
from generators.vplan.body import Body, leave_early
from generators.vplan.builder import Loop, Value, bits
from generators.vplan.expressions import varying_condition
from generators.vplan.machines import MACHINES, Steering, choose_steering

__all__ = ["generate"]


def generate(choices: Choices) -> Case:
    machine = choices.pick(MACHINES)
    steering = choose_steering(choices, machine)
    loop = Loop(choices, machine)
    loop.speculable = choices.feature("early exit", 0.08)
    bound = _choose_counter(loop)
    early_exit = _fill(loop)
    _close(loop, bound)
    text = _module_text(loop, _exit_block(loop, early_exit), steering)
    return Case("vplan", text, llvm_options=tuple(dict.fromkeys((*steering.options, *loop.options))))


def _choose_counter(loop: Loop) -> Value:
    """Settle the counter's type, and give the value at which it stops."""
    choices = loop.choices
    if not loop.speculable and choices.feature("narrow counter", 0.2):
        loop.counter = Value(choices.pick(("i32", "i32", "i16", "i8")), "%i")
    type = loop.counter.type
    if choices.chance(0.3):
        loop.offer(loop.counter)
    if not loop.speculable and choices.chance(0.55):
        return loop.parameter(type)
    counts = (1024, 100, 64, 1001, 127, 65, 33, 32, 16, 17, 8, 5)
    loop.trip_count = choices.pick([count for count in counts if count < 2 ** (bits(type) - 1)])
    return Value(type, str(loop.trip_count))


def _fill(loop: Loop) -> tuple[str, list[Value]] | None:
    """Write the body. If it has an early exit, give the exiting block and the values visible there."""
    choices, body = loop.choices, Body(loop)
    body.fill(choices.between(1, 5))
    early_exit = None
    if loop.speculable:
        # An exit that cannot be counted is accepted only just before the latch.
        early_exit = leave_early(loop, varying_condition(loop), "latch"), list(loop.visible)
        body.compute(loop)
        return early_exit
    if choices.feature("counted early exit", 0.05):
        test = loop.define("i1", f"icmp eq {loop.counter}, {loop.parameter(loop.counter.type).name}")
        early_exit = leave_early(loop, test, "stay"), list(loop.visible)
    body.fill(choices.below(3))
    if early_exit is None and choices.feature("reductions", 0.5):
        for _ in range(choices.pick((1, 1, 1, 2, 3))):
            carried.reduction(loop)
    if early_exit is None and loop.machine.name == "sve" and choices.feature("histogram", 0.05):
        memory.histogram(loop)
    return early_exit


def _close(loop: Loop, bound: Value) -> None:
    """Use the values that are still unused, and add the latch."""
    live_outs = loop.speculable or loop.choices.feature("live-outs", 0.25)
    for value in list(loop.unused):
        if loop.untidy and loop.choices.chance(0.15):
            continue
        if loop.speculable or (live_outs and loop.choices.chance(0.5)):
            loop.results.append(value)
        else:
            memory.store(loop, value)
    if loop.block != "latch":
        loop.do("br label %latch")
        loop.start_block("latch")
    for step in loop.at_latch:
        step()
    counted = loop.define(bound.type, f"add nuw nsw {loop.counter}, 1", "%i.next")
    if live_outs and loop.choices.chance(0.5):
        loop.results.append(loop.choices.pick((loop.counter, counted, *loop.visible[:2])))
    done = loop.define("i1", f"icmp {loop.choices.pick(('eq', 'eq', 'sge', 'uge'))} {counted}, {bound.name}")
    loop.do(f"br {done}, label %exit, label %loop, !llvm.loop !0")


def _exit_block(loop: Loop, early_exit: tuple[str, list[Value]] | None) -> list[str]:
    phis, uses = [], []
    for result in loop.results:
        final = Value(result.type, loop.fresh("%out"))
        phis.append(f"  {final.name} = phi {result.type} [ {result.name}, %latch ]")
        if early_exit:
            block, visible = early_exit
            early = result if result in (*visible, loop.counter) else loop.invariant(result.type)
            phis[-1] += f", [ {early.name}, %{block} ]"
        if small := loop.truncated.get(result):
            uses.append(f"  {final.name}.low = trunc {final} to {small}")
            final = Value(small, f"{final.name}.low")
        uses.append(f"  store {final}, {loop.parameter('ptr')}")
    return phis + uses


def _module_text(loop: Loop, exit_lines: list[str], steering: Steering) -> str:
    choices, machine = loop.choices, loop.machine
    attributes = f'"target-features"="{choices.pick(machine.features)}"'
    if machine.vscale_range and not choices.chance(0.15):
        attributes += f" vscale_range({machine.vscale_range})"
    if choices.feature("optimise for size", 0.04):
        attributes += " optsize"
    again = loop.parameter("i1") if choices.feature("outer loop", 0.08) else None
    hints = {f"!{number}": hint for number, hint in enumerate(steering.hints, 1)}
    lines = [
        f'target datalayout = "{machine.layout}"',
        f'target triple = "{machine.triple}"',
        "",
        f"define void @f({', '.join(loop.parameters)}) nofree nosync {attributes} {{",
        "entry:",
        "  br label %preheader",
        "preheader:",
        "  br label %loop",
        "loop:",
        f"  %i = phi {loop.counter.type} [ 0, %preheader ], [ %i.next, %latch ]",
        *loop.phis,
        *loop.lines,
        "exit:",
        *exit_lines,
        *([f"  br {again}, label %preheader, label %end", "end:"] if again else []),
        "  ret void",
        "}",
        "",
        *loop.declarations,
        f"!0 = distinct !{{{', '.join(['!0', *hints])}}}",
        *(f"{name} = !{{{hint}}}" for name, hint in hints.items()),
    ]
    return "\n".join(lines) + "\n"
