"""The bytes of a large initialiser, worked out only where they are read."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Final

from difftest.ir.constants import ConstantAggregate, ConstantString, ConstantZero, Poison
from difftest.ir.types import ArrayType
from difftest.ir.values import Value
from difftest.semantics.concrete.bytewise import ZEROS, Bytes, poisoned, uninitialised
from difftest.semantics.concrete.memory import Memory
from difftest.semantics.concrete.values import Datum

LARGE: Final = 2048
"""In bytes."""


def part_of(
    memory: Memory, evaluate: Callable[[Value], Datum], value: Value, offset: int, size: int
) -> Bytes:
    """Bytes that lie within the value's stride."""
    shape = memory.world.shapes[value.type]
    if shape.stride <= LARGE or not shape.is_aggregate:
        data = memory.encode(shape, evaluate(value))
        whole = memory.splice(uninitialised(shape.stride), shape.stride, 0, shape.size, data)
        return memory.slice(whole, shape.stride, offset, size)
    if isinstance(value, ConstantZero):
        return ZEROS
    if isinstance(value, ConstantString):
        return memory.literal(value.data[offset : offset + size])
    if not isinstance(value, ConstantAggregate):
        return (poisoned if isinstance(value, Poison) else uninitialised)(size)
    indices: Any = range(len(value.operands))
    if isinstance(value.type, ArrayType):
        stride = shape.member(1)[0]
        indices = indices[offset // stride : (offset + size - 1) // stride + 1]
    data = (poisoned if memory.poisons_padding else uninitialised)(size)
    for index in indices:
        memory.spend(1)
        start, member = shape.member(index)
        low, high = max(start, offset), min(start + member.size, offset + size)
        if low < high:
            part = part_of(memory, evaluate, value.operands[index], low - start, high - low)
            data = memory.splice(data, size, low - offset, high - low, part)
    return data
