"""Glue that turns a value of any type into one of any other, so that no mutation is ruled out by types."""

from __future__ import annotations

from difftest.ir.builder import Builder
from difftest.ir.constants import ConstantFloat, ConstantInt, Undef, i32, splat, splat_value, zero
from difftest.ir.datalayout import DataLayout
from difftest.ir.floats import from_double, to_double
from difftest.ir.instructions import Cast, ExtractElement, ExtractValue, InsertElement, InsertValue
from difftest.ir.types import FloatType, IntType, PointerType, Type, VectorType, member_count, member_type
from difftest.ir.values import Value


def convert(builder: Builder, layout: DataLayout, value: Value, type: Type, *, signed: bool = False) -> Value:
    """The result depends on `value` wherever the two types allow that."""
    source = value.type
    if source is type:
        return value
    constant = _convert_constant(value, type)
    if constant:
        return constant
    if source.is_aggregate and member_count(source):
        return convert(builder, layout, builder.add(ExtractValue(value, [0])), type)
    if type.is_aggregate and member_count(type):
        return builder.add(
            InsertValue(zero(type), convert(builder, layout, value, member_type(type, 0)), [0])
        )
    if source.is_aggregate or type.is_aggregate:
        return zero(type)
    if source.with_scalar(type.scalar) is type:
        return _convert_lanes(builder, layout, value, type, signed)
    has_pointers = isinstance(source.scalar, PointerType) or isinstance(type.scalar, PointerType)
    sizes = {(each.is_scalable, layout.size_in_bits(each)) for each in (source, type)}
    if len(sizes) == 1 and not has_pointers:
        return builder.add(Cast("bitcast", value, type))
    if isinstance(source, VectorType):
        return convert(builder, layout, builder.add(ExtractElement(value, i32(0))), type, signed=signed)
    lane = convert(builder, layout, value, type.scalar, signed=signed)
    return builder.add(InsertElement(zero(type), lane, i32(0)))


def _convert_constant(value: Value, type: Type) -> Value | None:
    if isinstance(value, Undef):
        return value.__class__(type)
    lane, scalar = splat_value(value) or value, type.scalar
    if isinstance(lane, ConstantInt) and isinstance(scalar, IntType):
        return splat(type, ConstantInt(scalar, lane.signed))
    if isinstance(lane, ConstantFloat) and isinstance(scalar, FloatType):
        return splat(type, ConstantFloat(scalar, from_double(scalar, to_double(lane.type, lane.bits))))
    return None


def _convert_lanes(builder: Builder, layout: DataLayout, value: Value, type: Type, signed: bool) -> Value:
    old, new = value.type.scalar, type.scalar
    growth = layout.size_in_bits(new) - layout.size_in_bits(old)
    match old, new:
        case PointerType(), PointerType():
            opcode = "addrspacecast"
        case PointerType(), IntType():
            opcode = "ptrtoint"
        case IntType(), PointerType():
            opcode = "inttoptr"
        case (PointerType(), _) | (_, PointerType()):
            integers = type.with_scalar(IntType(layout.size_in_bits(old)))
            return convert(builder, layout, convert(builder, layout, value, integers), type)
        case _ if not growth:
            opcode = "bitcast"
        case IntType(), IntType():
            opcode = "trunc" if growth < 0 else "sext" if signed else "zext"
        case FloatType(), FloatType():
            opcode = "fptrunc" if growth < 0 else "fpext"
        case IntType(), _:
            opcode = "sitofp" if signed else "uitofp"
        case _:
            opcode = "fptosi" if signed else "fptoui"
    return builder.add(Cast(opcode, value, type))
