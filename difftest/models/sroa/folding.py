"""Constant folding, exactly as far as LLVM's instruction builder takes it.

The builder folds an operation whose operands are all constants, but knows nothing of the data layout.
What it cannot evaluate becomes a constant expression, or (None here) stays an instruction.
"""

import operator
from collections.abc import Callable, Sequence

from difftest.ir.constants import (
    Constant,
    ConstantExpr,
    ConstantFloat,
    ConstantInt,
    Poison,
    Undef,
    aggregate,
    i32,
    member_of,
    splat,
    splat_value,
    zero,
)
from difftest.ir.instructions import gep_type
from difftest.ir.types import PPC_FP128, X86_AMX, FloatType, IntType, Type, VectorType, member_count
from difftest.ir.values import Value
from difftest.models.sroa.analysis.pointers import is_zero

_EVALUATE: dict[str, Callable[[int, int], int]] = {
    "mul": operator.mul,
    "shl": operator.lshift,
    "lshr": operator.rshift,
}
_CAST_PAIRS = {
    ("trunc", "trunc"): "trunc",
    ("ptrtoint", "trunc"): "ptrtoint",
    ("bitcast", "bitcast"): "bitcast",
}


def _bits_of(value: Value | None) -> int | None:
    if isinstance(value, ConstantInt):
        return value.value
    return value.bits if isinstance(value, ConstantFloat) else None


def _from_bits(type: Type, bits: int) -> Constant:
    return (
        ConstantFloat(type, bits & (1 << type.bits) - 1)
        if isinstance(type, FloatType)
        else ConstantInt(type, bits)
    )


def _is_all_ones(value: Value) -> bool:
    lane_type = value.type.scalar
    bits = _bits_of(splat_value(value) or value)
    return isinstance(lane_type, IntType | FloatType) and bits == (1 << lane_type.bits) - 1


def cast(opcode: str, value: Value, type: Type) -> Value | None:
    """Any cast but zext has a constant expression to fall back on."""
    if value.type is type:
        return value
    return _evaluate_cast(opcode, value, type) or (
        None if opcode == "zext" else ConstantExpr(opcode, type, [value])
    )


def _evaluate_cast(opcode: str, value: Value, type: Type) -> Value | None:
    if isinstance(value, Undef):
        return zero(type) if opcode == "zext" and not isinstance(value, Poison) else value.__class__(type)
    if is_zero(value) and opcode != "addrspacecast" and type is not X86_AMX:
        return zero(type)
    if isinstance(value, ConstantExpr) and (combined := _CAST_PAIRS.get((value.opcode, opcode))):
        return cast(combined, value.operands[0], type)
    if isinstance(type, VectorType) and value.type.with_scalar(type.element) is type:
        return _cast_lanes(opcode, value, type)
    if opcode == "bitcast":
        return _reinterpret(value, type)
    return ConstantInt(type, value.value) if isinstance(value, ConstantInt) and opcode != "inttoptr" else None


def _cast_lanes(opcode: str, vector: Value, type: VectorType) -> Value | None:
    if type.scalable:
        lane = splat_value(vector)
        return splat(type, converted) if lane and (converted := cast(opcode, lane, type.element)) else None
    lanes = [cast(opcode, extract_element(vector, index), type.element) for index in range(type.count)]
    return aggregate(type, [lane for lane in lanes if lane]) if all(lanes) else None


def _reinterpret(value: Value, type: Type) -> Value | None:
    if _is_all_ones(value) and isinstance(type.scalar, IntType | FloatType):
        return splat(type, _from_bits(type.scalar, -1))
    bits = _bits_of(value)
    if bits is None:
        return None
    if isinstance(type, VectorType):
        return cast("bitcast", aggregate(VectorType(value.type, 1), [value]), type)
    # The halves of a ppc_fp128 depend on the byte order, and LLVM does not fold one float into another.
    if PPC_FP128 in (type, value.type) or isinstance(type, FloatType) == isinstance(value.type, FloatType):
        return None
    return _from_bits(type, bits)


def binary(opcode: str, left: Value, right: ConstantInt) -> Value | None:
    """A shift by an amount in range, or a product with an odd number above one. SROA folds no others."""
    if isinstance(left, ConstantInt):
        return ConstantInt(left.type, _EVALUATE[opcode](left.value, right.value))
    if isinstance(left, Undef):
        return left if isinstance(left, Poison) or opcode == "mul" else zero(left.type)
    return None


def extract_element(vector: Value, index: int) -> Value:
    if isinstance(vector, ConstantExpr) and vector.opcode == "getelementptr":
        operands = [
            extract_element(operand, index) if isinstance(operand.type, VectorType) else operand
            for operand in vector.operands
        ]
        return ConstantExpr(vector.opcode, vector.type.scalar, operands, vector.flags, vector.source_type)
    return member_of(vector, index) or ConstantExpr(
        "extractelement", vector.type.scalar, [vector, i32(index)]
    )


def insert_element(vector: Value, lane: Value, index: int) -> Value:
    lanes = [extract_element(vector, position) for position in range(member_count(vector.type))]
    lanes[index] = lane
    return aggregate(vector.type, lanes)


def shuffle(first: Value, second: Value, mask: Sequence[int]) -> Value:
    count, lane_type = member_count(first.type), first.type.scalar
    lanes = [
        Undef(lane_type) if index < 0 else extract_element(first if index < count else second, index % count)
        for index in mask
    ]
    return aggregate(VectorType(lane_type, len(mask)), lanes)


def extract_value(whole: Value, indices: Sequence[int]) -> Value | None:
    member: Value | None = whole
    for index in indices:
        member = member and member_of(member, index)
    return member


def gep(source_type: Type, pointer: Value, indices: Sequence[Value], flags: frozenset[str]) -> Value | None:
    type = gep_type(pointer, indices)
    if source_type.is_scalable:
        return None
    if isinstance(pointer, Undef):
        return pointer.__class__(type)
    if type is pointer.type and all(map(is_zero, indices)):
        return pointer
    return ConstantExpr("getelementptr", type, [pointer, *indices], flags, source_type)
