"""Run-time values, written for people."""

from __future__ import annotations

from difftest.ir.constants import ConstantFloat
from difftest.ir.printer import format_value
from difftest.ir.types import FloatType, StructType
from difftest.semantics.concrete.shapes import Shape
from difftest.semantics.concrete.values import Datum, Kind, Pointer, Settled, signed

_MOST_LISTED = 8


def show(shape: Shape, value: Datum) -> str:
    """As an IR constant with its type, if there is one that says it."""
    return f"{shape.type} {_show(shape, value)}"


def _show(shape: Shape, value: Datum) -> str:
    type = shape.type
    if shape.is_vector:
        return "<" + ", ".join(show(shape.lane, lane) for lane in value) + ">"
    if shape.is_aggregate:
        members = ", ".join(
            show(member, part) for (_, member), part in zip(shape.members, value, strict=True)
        )
        if not isinstance(type, StructType):
            return f"[{members}]"
        return f"<{{ {members} }}>" if type.packed else f"{{ {members} }}"
    if isinstance(value, Pointer):
        if value.block:
            name = value.block.name
            return (f"&{name}" if name[0] == "*" else name) + (f"{value.offset:+}" if value.offset else "")
        return "null" if not value.offset else f"inttoptr (i{shape.bits} {value.offset} to {type})"
    if not isinstance(value, int):
        if value.poison:
            return "poison"
        if isinstance(value.among, Kind):
            return f"that is {value.among.name}"
        if value.among and len(value.among) <= _MOST_LISTED:
            return " or ".join(_show(shape, each) for each in sorted(value.among))
        word = "unknown" if isinstance(value, Settled) else "undef"
        return word if value.undef == shape.mask else f"{value.bits:#x} with bits {value.undef:#x} {word}"
    if isinstance(type, FloatType):
        return format_value(ConstantFloat(type, value)).rpartition(" ")[2]
    if shape.bits <= 1:
        return "true" if value else "false"
    return str(signed(value, shape.bits))
