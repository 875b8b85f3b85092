"""Removing what an edit has orphaned.

Deleting a store usually leaves the arithmetic that fed it unused. Removing that in the same candidate saves
many tests. Code that was already dead stays, because a crash often needs a load that nothing uses.
"""

from __future__ import annotations

from difftest.ir.calls import CallBase, FuncletPad, LandingPad
from difftest.ir.instructions import Instruction, Load
from difftest.ir.module import Function, Module
from difftest.ir.types import VOID
from difftest.ir.values import Value
from difftest.reduce import surgery

_EFFECTS = ("atomicrmw", "cmpxchg", "va_arg")


def has_effect(instruction: Instruction) -> bool:
    """Whether the instruction matters even if its result is unused."""
    if isinstance(instruction, Load):
        return not instruction.is_simple
    return (
        instruction.type is VOID
        or instruction.is_terminator
        or instruction.opcode in _EFFECTS
        or isinstance(instruction, CallBase | LandingPad | FuncletPad)
    )


class Sweeper:
    """Made before the edits, to note what is unused already."""

    def __init__(self, module: Module) -> None:
        self._module = module
        self._spared: set[Value] = {value for value in module.globals if not value.use_count}
        for function in module.definitions:
            self._spared.update(surgery.unreachable_blocks(function))
            self._spared.update(v for v in (*function.arguments, *function.instructions()) if not v.use_count)
            self._spared.update(self._dead(function))  # cycles, such as a counter that nothing reads

    def sweep(self) -> None:
        module = self._module
        for function in module.definitions:
            spared = [block for block in function.blocks if block in self._spared]
            surgery.delete_blocks(function, surgery.unreachable_blocks(function, *spared))
            for instruction in self._dead(function):
                instruction.erase()
        for function in module.definitions:
            for argument in reversed(function.arguments):
                if self._is_orphan(argument):
                    surgery.remove_argument(argument)
        module.functions = [f for f in module.functions if f.blocks or not self._is_orphan(f)]
        module.variables = [variable for variable in module.variables if not self._is_orphan(variable)]

    def _is_orphan(self, value: Value) -> bool:
        return not value.use_count and value not in self._spared

    def _dead(self, function: Function) -> list[Instruction]:
        pending = [i for i in function.instructions() if i in self._spared or has_effect(i)]
        live = set(pending)
        while pending:
            for operand in pending.pop().operands:
                if isinstance(operand, Instruction) and operand not in live:
                    live.add(operand)
                    pending.append(operand)
        return [instruction for instruction in function.instructions() if instruction not in live]
