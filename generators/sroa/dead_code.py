"""Code that never runs, where anything that the verifier accepts is fair.

A guarded block is reachable on paper, so SROA analyses it like any other, though its accesses are out of
bounds. In an unreachable block even dominance is waived: a value may be used before it is defined, or by
its own definition.
"""

from __future__ import annotations

from generators.sroa.joins import Join
from generators.sroa.knowledge import Region, Value, renamed
from generators.sroa.program import Program
from generators.sroa.shapes import choose_access
from generators.sroa.values import condition, operand


def guarded(program: Program) -> None:
    out, join = program.out, Join(program)
    never = "false"
    if program.choices.chance(0.5):
        flag = out.name("@never")
        out.globals.append(f"{flag} = global i1 false")
        never = out.define("c", f"load i1, ptr {flag}, align 1")
    label = out.name("never")
    join.arrive()
    out.emit(f"br i1 {never}, label %{label}, label %{join.label}")
    out.start(label)
    with program.not_running():
        program.body(1, 3)
        if program.choices.chance(0.25):
            out.emit("unreachable")
        else:
            join.jump()
    join.enter()


def unreachable(program: Program) -> None:
    choices, out, join = program.choices, program.out, Join(program)
    join.jump()
    label = out.name("dead")
    out.start(label)
    with program.not_running():
        if choices.chance(0.3):
            program.body(1, 3)
        else:
            _circular_code(program)
        ending = choices.pick(("join", "unreachable", "again", "both"))
        if ending == "join":
            join.jump()
        elif ending == "both":
            join.arrive()
            out.emit(f"br i1 {condition(program)}, label %{label}, label %{join.label}")
        else:
            out.emit(f"br label %{label}" if ending == "again" else "unreachable")
    join.enter()


def _circular_code(program: Program) -> None:
    """Use a pointer and a value first, define them afterwards from anything at hand, and mix the lines."""
    choices, out = program.choices, program.out
    region = program.region()
    early_pointer = renamed(region, out.name("%early"))
    early_value = Value(choose_access(program, region).type, out.name("%early"))
    program.known.regions.append(early_pointer)
    program.known.values += [early_value] * 4
    with program.focused(region, early_pointer), program.flat():
        program.body(1, 3)
        _define_pointer(program, early_pointer, region)
        if choices.chance(0.7):
            definition = f"load {early_value.type}, {program.region().typed}, align 1"
        else:
            definition = f"freeze {operand(program, early_value.type)}"
        out.emit(f"{early_value.text} = {definition}")
    if choices.chance(0.6) and not program.debug:
        out.block.lines[:] = choices.shuffled(out.block.lines)


def _define_pointer(program: Program, pointer: Region, model: Region) -> None:
    choices = program.choices
    peers = [region.typed for region in program.known.regions if region.pointer_type is model.pointer_type]
    first, second = (choices.pick((pointer.typed, model.typed, choices.pick(peers))) for _ in range(2))
    definitions = (
        f"getelementptr i8, {first}, i64 {choices.below(3)}",
        f"select i1 {condition(program)}, {first}, {second}",
        f"select i1 {condition(program)}, {second}, {pointer.typed}",
        f"bitcast {first} to {model.pointer_type}",
        f"load {model.pointer_type}, {first}, align 1",
    )
    program.out.emit(f"{pointer.pointer} = {choices.pick(definitions)}")
