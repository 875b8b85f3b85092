"""The constants block. A SETTYPE record gives the type of the constants that follow it."""

from difftest.ir import types as ir
from difftest.ir.bitcode.codes import BlockId, ConstantCode
from difftest.ir.constants import (
    ConstantFloat,
    ConstantInt,
    ConstantString,
    Poison,
    Undef,
    aggregate,
    splat,
    zero,
)
from difftest.ir.types import ArrayType, FloatType, FunctionType, IntType, TargetType, Type, VectorType
from difftest.ir.values import Value
from difftest.models.bitcode.bitstream import octets, signed, wide
from difftest.models.bitcode.errors import Malformed, require
from difftest.models.bitcode.expressions import EXPRESSIONS
from difftest.models.bitcode.inline_asm import INLINE_ASM_CODES, read_inline_asm
from difftest.models.bitcode.state import State

_SETTYPE = int(ConstantCode.SETTYPE)
_NEVER_ZERO = ("spirv.Image", "spirv.SignedImage", "spirv.IntegralConstant", "spirv.Literal")
_MAY_BE_ZERO = ("spirv.", "aarch64.svcount", "riscv.vector.tuple")


def read_constants(state: State) -> None:
    shape = state.derived(ir.I32)
    for code, operands in state.cursor.records(BlockId.CONSTANTS):
        if code == _SETTYPE:
            shape = state.types[operands[0]]
            require(shape.type is not ir.VOID, "a constant of type void")
            continue
        if code in _LITERALS:
            value = _LITERALS[code](state, shape.type, operands)
        elif code in EXPRESSIONS:
            value = EXPRESSIONS[code](state, shape.type, code, operands)
        elif code in INLINE_ASM_CODES:
            value = read_inline_asm(state, shape, code, operands)
        else:  # UNDEF, or a record from the future
            value = Undef(shape.type)
        require(value.type is shape.type, "a constant does not have the current type")
        state.values.add(value, shape)


def _null(_state: State, type: Type, _operands: list[int]) -> Value:
    if isinstance(type, TargetType):
        require(type.name.startswith(_MAY_BE_ZERO) and type.name not in _NEVER_ZERO, "the type has no zero")
    require(type is not ir.LABEL and not isinstance(type, FunctionType), "the type has no zero")
    return zero(type)


def _in_each_lane(state: State, type: Type, lane: Value) -> Value:
    if not isinstance(type, VectorType):
        return lane
    state.cursor.spend(0 if type.scalable else type.count)
    return splat(type, lane)


def _integer(state: State, type: Type, number: int) -> Value:
    lane = type.scalar
    if not isinstance(lane, IntType):
        raise Malformed("an integer constant of another type")
    if lane.bits > 64:
        state.cursor.spend(lane.bits >> 6)
    return _in_each_lane(state, type, ConstantInt(lane, number))


def _wide_integer(state: State, type: Type, operands: list[int]) -> Value:
    require(operands, "an integer has no words")
    return _integer(state, type, wide(operands))


def _float(state: State, type: Type, operands: list[int]) -> Value:
    lane, bits = type.scalar, operands[0]
    if not isinstance(lane, FloatType):
        return Poison(type)
    if lane is ir.X86_FP80:
        bits = bits << 16 | operands[1] & 0xFFFF
    elif len(operands) > 1:
        bits |= operands[1] << 64
    return _in_each_lane(state, type, ConstantFloat(lane, bits & (1 << lane.bits) - 1))


def _string(operands: list[int], terminator: bytes) -> Value:
    require(operands, "a string is empty")
    data = octets(operands) + terminator
    return ConstantString(data) if any(data) else zero(ArrayType(ir.I8, len(data)))


def _data(_state: State, type: Type, operands: list[int]) -> Value:
    """An array or vector of plain numbers, each given by its bits."""
    if (
        not isinstance(type, ArrayType | VectorType)
        or type.is_scalable
        or not 0 < type.count == len(operands)
    ):
        raise Malformed("data does not fit its type")
    element = type.element
    if isinstance(element, FloatType) and element.bits <= 64:
        mask = (1 << element.bits) - 1
        return aggregate(type, [ConstantFloat(element, bits & mask) for bits in operands])
    require(element in (ir.I8, ir.I16, ir.I32, ir.I64), "bad element type of data")
    return aggregate(type, [ConstantInt(element, number) for number in operands])


_LITERALS = {
    int(ConstantCode.NULL): _null,
    ConstantCode.POISON: lambda _state, type, _operands: Poison(type),
    ConstantCode.INTEGER: lambda state, type, operands: _integer(state, type, signed(operands[0])),
    ConstantCode.WIDE_INTEGER: _wide_integer,
    ConstantCode.FLOAT: _float,
    ConstantCode.STRING: lambda _state, _type, operands: _string(operands, b""),
    ConstantCode.CSTRING: lambda _state, _type, operands: _string(operands, b"\0"),
    ConstantCode.DATA: _data,
}
