"""Mutations of what a loop is compiled for.

LLVM's tests mostly name their target in a RUN line, which is no part of the module, and each was written for
one target and one width. The same loop takes other paths through the vectorizer on another machine.
"""

from __future__ import annotations

from difftest.ir.constants import TRUE, i32
from difftest.ir.datalayout import DataLayout
from difftest.ir.instructions import Load, Store
from difftest.ir.metadata import MDNode, MDString, Metadata, ValueAsMetadata
from difftest.ir.module import Function
from generators.mutate.loops import back_edges
from generators.mutate.subject import Subject
from generators.vplan.machines import MACHINES
from generators.vplan.steering import choose_hints

_OF_THE_MACHINE = ('"target-cpu"', '"target-features"', '"tune-cpu"', "vscale_range")


def steer(subject: Subject) -> None:
    """Move the module to a random machine, and give the function's loops random hints."""
    module, choices = subject.module, subject.choices
    # Where slots, code and globals live is written into the types, so that cannot change.
    layout = module.layout
    if layout.alloca_address_space or layout.program_address_space or layout.global_address_space:
        return
    machine = choices.weighted([pair for pair in MACHINES if not pair[1].stack_space])
    module.triple, module.layout = machine.triple, DataLayout(machine.layout)
    attributes = machine.attributes(choices)
    for function in module.definitions:
        kept = {name: it for name, it in function.attributes.function.items() if name not in _OF_THE_MACHINE}
        function.attributes.function = kept | attributes
    # A promise that iterations are independent gets mutated accesses past the analysis of dependences.
    group = _group_accesses(subject.function) if choices.chance(0.8) else None
    for latch, _ in back_edges(subject.function):
        hints = [
            _hint(name, ValueAsMetadata(TRUE if it is True else i32(it)))
            for name, it in choose_hints(choices, machine)
        ]
        if group:
            hints.append(_hint("parallel_accesses", group))
        loop_id = latch.terminator.metadata["llvm.loop"] = MDNode(distinct=True)
        loop_id.operands = [loop_id, *hints]


def _hint(name: str, value: Metadata) -> MDNode:
    return MDNode([MDString(f"llvm.loop.{name}"), value])


def _group_accesses(function: Function) -> MDNode:
    group = MDNode(distinct=True)
    for instruction in function.instructions():
        if isinstance(instruction, Load | Store):
            instruction.metadata["llvm.access.group"] = group
    return group
