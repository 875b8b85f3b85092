"""Drop the needless parts of the triple, the data layout and LLVM's options."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from difftest.ir.case import Case
from difftest.ir.datalayout import DataLayout
from difftest.ir.errors import InputError
from difftest.ir.instructions import Alloca
from difftest.ir.module import Module
from difftest.ir.types import I8, ArrayType, IntType
from difftest.reduce.editing import Edits, Inapplicable, alternatives, deletions, resets
from difftest.reduce.moves import Moves, Pass

_PROCESSOR = ('"target-cpu"', '"target-features"')


@deletions
def remove_target(module: Module) -> Edits:
    yield from resets(module, triple="")
    if module.triple and any(
        name in each.attributes.function for each in module.functions for name in _PROCESSOR
    ):
        yield partial(_drop_machine, module)
    for part in filter(None, module.layout.text.split("-")):
        yield partial(_replace_layout_part, module, part, "")


def _drop_machine(module: Module) -> None:
    """The default target would refuse another's processor, so the two must go together."""
    module.triple = ""
    for function in module.functions:
        for name in _PROCESSOR:
            function.attributes.function.pop(name, None)


def _replace_layout_part(module: Module, old: str, new: str) -> None:
    parts = (new if part == old else part for part in module.layout.text.split("-"))
    try:
        module.layout = DataLayout("-".join(filter(None, parts)))
    except InputError:
        raise Inapplicable from None


@alternatives
def simplify_layout(module: Module) -> Edits:
    """Drop a part while the stack slots keep their sizes, or drop only its optional last field."""
    for part in filter(None, module.layout.text.split("-")):
        yield partial(_drop_part_keeping_sizes, module, part)
        if part.count(":") > (2 if part[0] == "p" else 0 if part[0] == "n" else 1):
            yield partial(_replace_layout_part, module, part, part.rpartition(":")[0])


def _drop_part_keeping_sizes(module: Module, part: str) -> None:
    old = module.layout
    _replace_layout_part(module, part, "")
    for slot in module.instructions():
        if isinstance(slot, Alloca) and not slot.allocated_type.is_scalable:
            size = old.alloc_size(slot.allocated_type)
            if size != module.layout.alloc_size(slot.allocated_type):
                slot.allocated_type = IntType(8 * size) if size in (1, 2, 4, 8, 16) else ArrayType(I8, size)


def _option_moves(case: Case) -> Moves:
    def make(chosen: range) -> Case:
        options = [option for index, option in enumerate(case.llvm_options) if index not in chosen]
        return replace(case, llvm_options=tuple(options))

    return Moves(len(case.llvm_options), make)


remove_options = Pass("remove options", _option_moves)
