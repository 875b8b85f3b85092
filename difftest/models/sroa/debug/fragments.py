"""When an alloca is split, give each new alloca the fragment of every variable that lived in it."""

from typing import NamedTuple

from difftest.ir.constants import Undef
from difftest.ir.datalayout import DataLayout
from difftest.ir.instructions import Alloca
from difftest.ir.metadata import DebugRecord, DIArgList, DIExpression, MDNode, ValueAsMetadata
from difftest.models.sroa.analysis.pointers import strip_constant_offsets
from difftest.models.sroa.debug.expressions import (
    Fragment,
    bit_extract_offset,
    expression_of,
    fragment_of,
    split_leading_offset,
    variable_size,
    with_fragment,
)
from difftest.models.sroa.debug.records import (
    ASSIGN_ID,
    Records,
    expression_in,
    first_value,
    is_killed,
    values_in,
    variable_of,
)


class Piece(NamedTuple):
    """A new alloca, and the bits of the old one that it holds."""

    alloca: Alloca
    bits: Fragment


def distribute_variables(records: Records, layout: DataLayout, old: Alloca, pieces: list[Piece]) -> None:
    described = [*records.about(old, "declare"), *records.about(old, "value"), *records.linked_to(old)]
    for record in described:
        if record.kind == "assign":
            addresses, expression = values_in(record, 4), expression_in(record, 5)
        elif is_killed(record) or isinstance(record.operands[0], DIArgList):
            continue
        else:
            addresses, expression = values_in(record), expression_in(record)
        if not addresses or isinstance(addresses[0], Undef):
            continue
        base, offset = strip_constant_offsets(layout, addresses[0])
        leading = split_leading_offset(expression)
        if base is old and leading:
            for piece in pieces:
                start = (offset + leading[0]) * 8 - piece.bits.offset
                _describe_piece(records, record, old, piece, start, expression_of(leading[1]))


def _describe_piece(
    records: Records, record: DebugRecord, old: Alloca, piece: Piece, start: int, rest: DIExpression
) -> None:
    """`start` is where the record's address falls, in bits from the start of the piece."""
    current = fragment_of(expression_in(record))
    whole = current or Fragment(0, variable_size(record.operands[1]) or 0)
    piece_offset = whole.offset - start - bit_extract_offset(rest)
    begin, end = max(piece_offset, whole.offset), min(piece_offset + piece.bits.size, whole.end)
    if begin >= end:
        return
    fragment = Fragment(begin, end - begin)
    if start > 0:
        rest = DIExpression(("DW_OP_plus_uconst", (start + 7) // 8, *rest.elements))
    alloca = piece.alloca
    same_variable = records.about(alloca, "declare", "value")
    records.erase([other for other in same_variable if variable_of(other) == variable_of(record)])
    expression: DIExpression | None = expression_in(record) if record.kind == "assign" else rest
    if expression and (current or fragment != whole):
        expression = with_fragment(expression, fragment, min(start, 0))
    if expression is None:
        return
    location, variable, *_, source_location = record.operands
    if record.kind != "assign":
        operands = [ValueAsMetadata(alloca), variable, expression, source_location]
        records.add(DebugRecord(record.kind, operands), old)
        return
    link = alloca.metadata.setdefault(ASSIGN_ID, MDNode(kind=ASSIGN_ID, distinct=True))
    operands = [
        first_value(location),
        variable,
        expression,
        link,
        ValueAsMetadata(alloca),
        rest,
        source_location,
    ]
    assert alloca.next is not None
    records.add(DebugRecord("assign", operands), alloca.next, at_front=True)
