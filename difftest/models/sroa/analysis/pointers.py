"""Where a pointer comes from: looking through casts and constant offsets."""

from collections.abc import Callable

from difftest.ir.calls import CallBase
from difftest.ir.constants import Constant, ConstantExpr, ConstantInt
from difftest.ir.datalayout import DataLayout
from difftest.ir.instructions import GetElementPtr, Instruction
from difftest.ir.types import I8, PointerType
from difftest.ir.values import Value

Operation = Instruction | ConstantExpr
"""What has an opcode, flags and operands, be it computed at run time or a constant."""


def has_zero_indices(gep: Operation) -> bool:
    return all(isinstance(index, ConstantInt) and index.is_zero for index in gep.operands[1:])


def constant_offset(layout: DataLayout, gep: Operation) -> int | None:
    """The signed number of bytes that a GEP adds, if that is a constant."""
    assert isinstance(gep, (GetElementPtr, ConstantExpr)) and gep.source_type
    last = gep.operands[-1]
    if gep.source_type is I8 and isinstance(last, ConstantInt):  # By far the commonest kind.
        offset: int | None = last.signed
    else:
        offset = layout.gep_offset(gep.source_type, gep.operands[1:])
    if offset is None:
        return None
    half = 1 << layout.index_type(gep.type).bits - 1
    return (offset + half) % (2 * half) - half


def returned_argument(call: CallBase) -> Value | None:
    callee = call.called_function
    for attributes in (call.attributes, *([callee.attributes] if callee else [])):
        for index, parameter in attributes.parameters.items():
            if "returned" in parameter:
                return call.operands[index]
    return None


def _strip(pointer: Value, passes: Callable[[Operation], bool]) -> Value:
    # Unreachable code may derive a pointer from itself.
    seen = set()
    while isinstance(pointer, Operation) and pointer.opcode != "alloca" and pointer not in seen:
        seen.add(pointer)
        if pointer.opcode in ("bitcast", "addrspacecast") or (
            pointer.opcode == "getelementptr" and passes(pointer)
        ):
            source: Value | None = pointer.operands[0]
        else:
            source = returned_argument(pointer) if isinstance(pointer, CallBase) else None
        if source is None or not isinstance(source.type, PointerType):
            break
        pointer = source
    return pointer


def strip_casts(pointer: Value) -> Value:
    """The same address, as first written."""
    return _strip(pointer, has_zero_indices)


def strip_inbounds_offsets(pointer: Value) -> Value:
    """The object that `pointer` is known to stay inside."""
    return _strip(pointer, lambda gep: "inbounds" in gep.flags)


def strip_constant_offsets(layout: DataLayout, pointer: Value) -> tuple[Value, int]:
    """A base, and how many bytes past it `pointer` is."""
    offsets: list[int] = []

    def passes(gep: Operation) -> bool:
        offset = constant_offset(layout, gep)
        offsets.append(offset or 0)
        return offset is not None

    return _strip(pointer, passes), sum(offsets)


def address_space(pointer: Value) -> int:
    type = pointer.type.scalar
    assert isinstance(type, PointerType)
    return type.address_space


def is_zero(value: Value) -> bool:
    return isinstance(value, Constant) and value.is_zero
