"""Simplify address arithmetic. A byte offset needs no type, which frees the types to shrink."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from difftest.ir.constants import ConstantInt
from difftest.ir.instructions import GetElementPtr
from difftest.ir.module import Module
from difftest.ir.types import I8, I64, ArrayType, IntType, PointerType, Type
from difftest.ir.values import Value
from difftest.reduce import surgery
from difftest.reduce.editing import Edits, alternatives, deletions


def _geps(module: Module) -> Iterator[GetElementPtr]:
    for instruction in module.instructions():
        if isinstance(instruction, GetElementPtr) and isinstance(instruction.type, PointerType):
            yield instruction


def _offset(module: Module, gep: GetElementPtr) -> int | None:
    return module.layout.gep_offset(gep.source_type, gep.indices)


def _rewrite(gep: GetElementPtr, source_type: Type, *operands: Value) -> None:
    gep.source_type = source_type
    gep.set_operands(list(operands))


def _set_offset(gep: GetElementPtr, pointer: Value, offset: int) -> None:
    if offset:
        _rewrite(gep, I8, pointer, ConstantInt(I64, offset))
    elif pointer is not gep:
        surgery.replace_instruction(gep, pointer)


@deletions
def use_byte_offsets(module: Module) -> Edits:
    for gep in _geps(module):
        offset = _offset(module, gep)
        in_bytes = gep.source_type is I8 and gep.operands[-1].type is I64
        if offset is not None and not (offset and in_bytes and not isinstance(gep.pointer, GetElementPtr)):
            yield partial(_flatten, module, gep, offset)


def _flatten(module: Module, gep: GetElementPtr, offset: int) -> None:
    base = gep.pointer
    if isinstance(base, GetElementPtr) and (inner := _offset(module, base)) is not None:
        base, offset = base.pointer, offset + inner
    _set_offset(gep, base, offset)


@alternatives
def simplify_addresses(module: Module) -> Edits:
    for gep in _geps(module):
        indices, source = gep.indices, gep.source_type
        if offset := _offset(module, gep):
            yield partial(_rebase, module, gep.pointer, offset)
        if len(indices) > 1:
            for index in indices:
                if not isinstance(index, ConstantInt) and isinstance(index.type, IntType):
                    yield partial(_rewrite, gep, gep.result_element_type, gep.pointer, index)
            yield partial(_rewrite, gep, source, gep.pointer, *indices[:-1])
            if isinstance(source, ArrayType):
                yield partial(_rewrite, gep, source.element, gep.pointer, *indices[1:])


def _rebase(module: Module, base: Value, distance: int) -> None:
    """Slide every access at `distance` or beyond down to the start of the object."""
    for user in dict.fromkeys(base.users):
        if isinstance(user, GetElementPtr) and user.block and isinstance(user.type, PointerType):
            offset = _offset(module, user)
            if offset is not None and offset >= distance:
                _set_offset(user, base, offset - distance)
