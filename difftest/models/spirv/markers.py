"""The calls to `llvm.spv.*` intrinsics that the pass leaves in the code.

They matter because the deduction meets them again: it asks the users of a value for their types and the
operands of a stored aggregate for theirs, and cannot tell its own calls from the program's. The model
makes real uses of their operands, but does not link them into blocks.
"""

from __future__ import annotations

from collections.abc import Sequence

from difftest.ir.calls import Call
from difftest.ir.constants import Poison, i32
from difftest.ir.module import BasicBlock, Function
from difftest.ir.types import I32, METADATA, FunctionType, Type
from difftest.ir.values import Value


class Marker(Call):
    __slots__ = ()

    def __init__(
        self, result: Type, arguments: Sequence[Value], block: BasicBlock, variadic: bool = False
    ) -> None:
        """The callee is an operand too, so its signature can end up in a deduced type."""
        signature = FunctionType(result, [] if variadic else [each.type for each in arguments], variadic)
        Call.__init__(self, signature, Function("llvm.spv.marker", signature), arguments)
        self.block = block


class PointerCast(Marker):
    """The same address with another pointee."""

    __slots__ = ("serial", "target")

    def __init__(self, pointer: Value, target: Type, block: BasicBlock, serial: int) -> None:
        super().__init__(pointer.type, with_type_operands(pointer), block)
        self.target = target
        self.serial = serial


def with_type_operands(pointer: Value) -> list[Value]:
    """The arguments of an intrinsic that names a type: the pointer, the type and the address space."""
    return [pointer, Poison(METADATA), i32(0)]


def uncast(value: Value) -> Value:
    while isinstance(value, PointerCast):
        value = value.operands[0]
    return value


STAND_IN = I32
"""The type that the pass gives to an aggregate constant once it has turned it into a call."""
