"""Phase 4: choose the type of each partition's new alloca.

mem2reg can promote an alloca only if every access loads or stores exactly its type. The choice therefore
comes with a way to bring odd accesses into line: as bits of a wide integer (`widening`), as lanes of a
vector (`vectors`), or not at all.
"""

from dataclasses import dataclass

from difftest.ir.calls import Call
from difftest.ir.datalayout import DataLayout
from difftest.ir.errors import Unsupported
from difftest.ir.types import I8, ArrayType, FloatType, IntType, StructType, Type, VectorType
from difftest.models.sroa.partitions import Partition
from difftest.models.sroa.vectors import promotable_vector_type
from difftest.models.sroa.widening import can_widen

_LARGEST_SIZE = 2**64 - 1


PLAIN, INTEGER, VECTOR = "plain", "integer widening", "vector promotion"
"""The strategies."""


@dataclass(slots=True)
class Choice:
    type: Type
    strategy: str
    reason: str


def choose_type(layout: DataLayout, partition: Partition, allocated: Type, vscale: int) -> Choice:
    size = partition.size
    if size * 8 > _LARGEST_SIZE and size * 8 & _LARGEST_SIZE in layout.legal_widths:
        raise Unsupported("a partition whose size in bits wraps around to a legal integer width")

    def widened(type: Type, reason: str) -> Choice | None:
        return Choice(type, INTEGER, reason) if can_widen(layout, partition, type) else None

    vector = promotable_vector_type(layout, partition, vscale)
    by_lanes = vector and Choice(vector, VECTOR, "every access covers whole lanes of it")
    if by_lanes and vector and isinstance(vector.element, FloatType) and vector.count > 1:
        return by_lanes
    common, integer = _types_in_use(partition)
    if common and not common.is_scalable and layout.alloc_size(common) >= size:
        reason = "the accesses that span the partition all use it"
        return by_lanes or widened(common, reason) or Choice(common, PLAIN, reason)
    if integer and layout.alloc_size(integer) < size:
        integer = None
    widest, legal = "the widest integer that is accessed", "a native integer of this size"
    is_legal = size * 8 in layout.legal_widths
    if natural := type_of_range(layout, allocated, partition.begin, size):
        reason = "the alloca's own type for these bytes"
        if isinstance(natural, ArrayType) and isinstance(natural.element, IntType) and is_legal:
            natural, reason = IntType(size * 8), legal
        choice = widened(natural, reason) or by_lanes or (integer and widened(integer, widest))
        return choice or Choice(natural, PLAIN, reason)
    if integer:
        return Choice(integer, PLAIN, widest)
    if is_legal:
        return Choice(IntType(size * 8), PLAIN, legal)
    return Choice(ArrayType(I8, size), PLAIN, "no other type fits these bytes")


def _types_in_use(partition: Partition) -> tuple[Type | None, IntType | None]:
    """Among the accesses that span the partition: their one type if they agree, and the widest integer."""
    types: dict[Type | None, None] = {}
    widest = None
    begin = partition.slices[0].begin if partition.slices else 0
    for piece in partition.slices:
        if piece.begin != begin or piece.end != partition.end or isinstance(piece.user, Call):
            continue
        type = piece.type
        if isinstance(type, IntType):
            if type.bits % 8 or type.bits // 8 > partition.end - begin:
                continue
            widest = widest if widest and widest.bits >= type.bits else type
        types[type] = None
    return (next(iter(types)) if len(types) == 1 else None), widest


def type_of_range(layout: DataLayout, type: Type, offset: int, size: int) -> Type | None:
    """The member, or run of members, that occupies exactly these bytes of `type`."""
    total = layout.alloc_size(type)
    if offset == 0 and size == total:
        return strip_wrappers(layout, type)
    if offset + size > total:
        return None
    if isinstance(type, (ArrayType, VectorType)):
        member = type.element
        index, inner_offset = divmod(offset, layout.alloc_size(member))
        if index >= type.count:
            return None
    elif isinstance(type, StructType) and offset + size <= layout.struct_layout(type).size:
        index = layout.struct_layout(type).field_at(offset)
        member, inner_offset = type.fields[index], offset - layout.member_offset(type, index)
    else:
        return None
    member_size = layout.alloc_size(member)
    if inner_offset or size <= member_size:
        return type_of_range(layout, member, inner_offset, size)
    if isinstance(type, StructType):
        return _run_of_fields(layout, type, index, size) if member_size else None
    return None if size % member_size else ArrayType(member, size // member_size)


def _run_of_fields(layout: DataLayout, struct: StructType, first: int, size: int) -> Type | None:
    fields = layout.struct_layout(struct)
    end, stop = fields.offsets[first] + size, len(struct.fields)
    if end < fields.size:
        stop = fields.field_at(end)
        if fields.offsets[stop] != end:
            return None
    run = StructType(struct.fields[first:stop], struct.packed)
    return run if layout.struct_layout(run).size == size else None


def strip_wrappers(layout: DataLayout, type: Type) -> Type:
    """`{ [1 x float] }` is as good as `float`, which can be promoted."""
    while isinstance(type, (ArrayType, StructType)) and type.subtypes:
        inner = type.subtypes[layout.struct_layout(type).field_at(0) if isinstance(type, StructType) else 0]
        if any(size(type) > size(inner) for size in (layout.alloc_size, layout.size_in_bits)):
            break
        type = inner
    return type
