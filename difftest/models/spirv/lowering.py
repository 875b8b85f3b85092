"""What becomes of a function once it has been walked.

The pass rewrites many of its instructions as intrinsic calls. No rule recognises those, so they have no
say in the functions that follow or in the final repair. Pointer bitcasts are deleted outright.
"""

from __future__ import annotations

from difftest.ir.constants import TRUE
from difftest.ir.instructions import (
    Alloca,
    Cast,
    CmpXchg,
    ExtractValue,
    GetElementPtr,
    InsertElement,
    InsertValue,
    Instruction,
    Load,
    Store,
)
from difftest.ir.module import Function
from difftest.ir.types import VOID, VectorType
from difftest.models.spirv.ledger import Ledger
from difftest.models.spirv.markers import Marker
from difftest.models.spirv.typed import is_pointer


def lower(ledger: Ledger, instruction: Instruction) -> None:
    if isinstance(instruction, Cast) and instruction.opcode == "bitcast" and is_pointer(instruction.type):
        _delete_bitcast(ledger, instruction)
    elif _becomes_call(instruction):
        ledger.lowered.add(instruction)
        if not is_pointer(instruction.type):
            ledger.known.pop(instruction, None)
        if not ledger.is_provisional(instruction):
            ledger.provisional.pop(instruction, None)
        if any(isinstance(operand, Function) for operand in instruction.operands):
            in_bounds = [TRUE] if isinstance(instruction, GetElementPtr) else []
            Marker(VOID, [*in_bounds, *instruction.operands], instruction.parent)  # taken for a call site


def _becomes_call(instruction: Instruction) -> bool:
    if isinstance(instruction, Store):
        value = instruction.value
        is_expanded_constant = isinstance(value, Marker) and not is_pointer(value.type)
        return is_expanded_constant or value.type.is_aggregate or isinstance(value.type, VectorType)
    if isinstance(instruction, Load):
        return instruction.type.is_aggregate
    return isinstance(
        instruction, Alloca | GetElementPtr | CmpXchg | InsertValue | ExtractValue | InsertElement
    )


def _delete_bitcast(ledger: Ledger, bitcast: Cast) -> None:
    """Its source inherits its uses, its note and its type."""
    source = bitcast.value
    bitcast.replace_all_uses_with(source)
    bitcast.drop_operands()
    ledger.lowered.add(bitcast)
    ledger.nameless.add(bitcast)
    if bitcast in ledger.known:
        ledger.known[source] = ledger.known[bitcast]
    ledger.notes.setdefault(source, []).extend(ledger.notes.pop(bitcast, ()))
    if ledger.is_provisional(bitcast):
        ledger.settle(bitcast)
        ledger.doubt(source)
