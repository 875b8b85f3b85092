"""Drop the needless parts of the triple, the data layout and LLVM's options."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from difftest.ir.case import Case
from difftest.ir.datalayout import DataLayout
from difftest.ir.module import Module
from difftest.reduce.editing import Edits, deletions, resets
from difftest.reduce.moves import Moves, Pass


@deletions
def remove_target(module: Module) -> Edits:
    yield from resets(module, triple="")
    for part in filter(None, module.layout.text.split("-")):
        yield partial(_drop_layout_part, module, part)


def _drop_layout_part(module: Module, part: str) -> None:
    module.layout = DataLayout("-".join(kept for kept in module.layout.text.split("-") if kept != part))


def _option_moves(case: Case) -> Moves:
    def make(chosen: range) -> Case:
        options = [option for index, option in enumerate(case.llvm_options) if index not in chosen]
        return replace(case, llvm_options=tuple(options))

    return Moves(len(case.llvm_options), make)


remove_options = Pass("remove options", _option_moves)
