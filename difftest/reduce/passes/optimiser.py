"""Let LLVM's optimiser simplify the module.

A front end's output keeps every variable in memory. When the fault is in a later pass, promoting those and
folding what is left gets further than deletion can.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from difftest.ir import parse_module, print_module
from difftest.ir.case import Case
from difftest.ir.errors import InputError
from difftest.oracle import LlvmFault, LlvmRefusal
from difftest.reduce.moves import Moves, Pass

_SINGLE = ("sroa", "instruction_combine", "new_gvn", "simplify_cfg")
_PIPELINES = (_SINGLE, *((name,) for name in _SINGLE))


def optimise_with(run: Callable[[str | bytes, Sequence[str]], str]) -> Pass:
    """`run` applies the named passes of `oracle.embedded.simplify` to a module."""

    def moves(case: Case) -> Moves:
        def make(chosen: range) -> Case | None:
            try:
                return replace(
                    case, data=print_module(parse_module(run(case.data, _PIPELINES[chosen.start])))
                )
            except (LlvmFault, LlvmRefusal, InputError):
                return None

        return Moves(len(_PIPELINES), make)

    return Pass("optimise", moves, independent=False)
