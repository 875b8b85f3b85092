"""Comparing two outputs of SROA, and naming the way in which they differ. Only local names are ignored."""

from __future__ import annotations

from collections.abc import Callable
from itertools import zip_longest
from typing import Any

from difftest.checks.compare import short_diff
from difftest.checks.result import Blame, Result, Verdict
from difftest.ir import Module, print_module
from difftest.ir.constants import Constant
from difftest.ir.instructions import Instruction
from difftest.ir.printer import format_value

_ASPECTS: dict[str, Callable[[Any], object]] = {
    "type": lambda x: (
        x.type.text,
        str(getattr(x, "allocated_type", "")),
        str(getattr(x, "source_type", "")),
    ),
    "flags": lambda x: x.flags,
    "alignment": lambda x: getattr(x, "align", None),
    "volatility or ordering": lambda x: (getattr(x, "volatile", None), getattr(x, "ordering", None)),
    "attributes": lambda x: repr(getattr(x, "attributes", None)),
    "metadata": lambda x: sorted(x.metadata),
    "debug records": lambda x: [record.kind for record in x.debug_records],
    "operands": lambda x: [format_value(each) if isinstance(each, Constant) else "" for each in x.operands],
}


def canonical_text(module: Module) -> str:
    module.source_filename = None
    return print_module(module, local_names=False)


def mismatch(llvm: Module, model: Module) -> Result | None:
    theirs, ours = canonical_text(llvm), canonical_text(model)
    if theirs == ours:
        return None
    return Result(Verdict.MISMATCH, Blame.UNKNOWN, _signature(llvm, model), short_diff(theirs, ours))


def _signature(llvm: Module, model: Module) -> str:
    for theirs, ours in zip_longest(llvm.instructions(), model.instructions()):
        if theirs is None or ours is None or theirs.opcode != ours.opcode:
            return f"LLVM has {_opcode(theirs)} where the model has {_opcode(ours)}"
        for aspect, view in _ASPECTS.items():
            if view(theirs) != view(ours):
                return f"{theirs.opcode} differs in its {aspect}"
    return "the same instructions, with different operands or annotations"


def _opcode(instruction: Instruction | None) -> str:
    return instruction.opcode if instruction else "nothing"
