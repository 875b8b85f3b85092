"""Halve widths, offsets and lengths together, since those that depend on one another cannot shrink alone."""

from __future__ import annotations

from functools import partial
from itertools import chain

from difftest.ir.calls import Call
from difftest.ir.constants import ConstantInt
from difftest.ir.datalayout import DataLayout
from difftest.ir.instructions import Alloca, GetElementPtr, Instruction
from difftest.ir.module import Module
from difftest.ir.types import DOUBLE, FLOAT, I8, ArrayType, FloatType, IntType, Type, VectorType
from difftest.reduce.editing import Edits, alternatives
from difftest.reduce.retyping import Change, retype
from difftest.reduce.webs import Place, free_webs, type_at


@alternatives
def halve_sizes(module: Module) -> Edits:
    """All of them, or only those from some number of bytes up."""
    places = list(chain.from_iterable(free_webs(module)))
    sizes = sorted({_size(module.layout, type_at(place)) for place in places} - {0, 1})
    for least in [2, *sizes[1:]]:
        for fewer_lanes in (True, False):
            yield partial(_halve, module, places, least, fewer_lanes)


def _size(layout: DataLayout, type: Type) -> int:
    is_data = isinstance(type.scalar, IntType | FloatType) or type.is_aggregate
    return layout.store_size(type) if is_data and type.is_sized else 0


def _halve(module: Module, places: list[Place], least: int, fewer_lanes: bool) -> None:
    def halved(type: Type) -> Type | None:
        if _size(module.layout, type) < least:
            return type
        if isinstance(type, VectorType) and type.count > 2 and (fewer_lanes or type.element is I8):
            return VectorType(type.element, (type.count + 1) // 2, type.scalable)
        if isinstance(type, ArrayType) and (fewer_lanes or type.element is I8):
            return ArrayType(type.element, (type.count + 1) // 2)
        if isinstance(type, IntType | FloatType):
            return FLOAT if type is DOUBLE else IntType((type.bits + 1) // 2)
        return None

    for instruction in module.instructions():
        position = _byte_count_position(instruction)
        if position is not None:
            number = instruction.operands[position]
            if isinstance(number, ConstantInt) and abs(number.signed) >= least:
                instruction.set_operand(position, ConstantInt(number.type, (number.signed + 1) // 2))
    retype(module, places, Change(halved))


def _byte_count_position(instruction: Instruction) -> int | None:
    if isinstance(instruction, GetElementPtr) and instruction.source_type is I8 and instruction.indices:
        return 1
    if isinstance(instruction, Alloca) and instruction.allocated_type is I8:
        return 0
    is_block_operation = isinstance(instruction, Call) and instruction.callee_name.startswith("llvm.mem")
    return 2 if is_block_operation else None
