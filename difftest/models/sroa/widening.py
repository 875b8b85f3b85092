"""Integer widening: hold a partition in one integer, and reach its parts by shifting and masking."""

from difftest.ir.datalayout import DataLayout
from difftest.ir.limits import MAX_INTEGER_BITS
from difftest.ir.types import IntType, Type, VectorType
from difftest.ir.values import Value
from difftest.models.sroa.analysis.intrinsics import LIFETIME_MARKERS, intrinsic_of
from difftest.models.sroa.conversion import can_convert
from difftest.models.sroa.emit import Emitter
from difftest.models.sroa.partitions import Partition
from difftest.models.sroa.slices import is_volatile


def can_widen(layout: DataLayout, partition: Partition, type: Type) -> bool:
    """It must be possible, and worthwhile: some scalar access has to use the whole of the integer."""
    bits = layout.size_in_bits(type)
    if bits > MAX_INTEGER_BITS or bits % 8 or not can_convert(layout, type, IntType(bits)):
        return False
    size = bits // 8
    worthwhile = not partition.slices and bits in layout.legal_widths
    for piece in partition.all_slices:
        user = piece.user
        begin, end = piece.begin - partition.begin, piece.end - partition.begin
        if accessed := piece.type:
            whole = begin == 0 and end == size
            if begin < 0 or end > size or is_volatile(user) or layout.store_size(accessed) > size:
                return False
            if isinstance(accessed, IntType):
                if accessed.bits % 8:
                    return False
            elif not whole or not can_convert(layout, accessed, type):
                return False
            worthwhile |= whole and not isinstance(accessed, VectorType)
        elif intrinsic_of(user) not in LIFETIME_MARKERS and (
            end > size or not piece.splittable or is_volatile(user)
        ):
            return False
    return worthwhile


def _shift(layout: DataLayout, whole: Type, part: Type, offset: int) -> int:
    """How far up the integer the part at this byte offset sits."""
    if layout.big_endian:
        return 8 * (layout.store_size(whole) - layout.store_size(part) - offset)
    return 8 * offset


def extract_integer(emit: Emitter, whole: Value, size: int, offset: int) -> Value:
    type = IntType(size * 8)
    if shift := _shift(emit.layout, whole.type, type, offset):
        whole = emit.binary("lshr", whole, shift, "extract.shift")
    return emit.cast("trunc", whole, type, "extract.trunc")


def insert_integer(emit: Emitter, whole: Value, part: Value, offset: int) -> Value:
    if part.type is whole.type:
        return part
    shift = _shift(emit.layout, whole.type, part.type, offset)
    mask = (1 << emit.layout.size_in_bits(part.type)) - 1 << shift
    part = emit.cast("zext", part, whole.type, "insert.ext")
    if shift:
        part = emit.binary("shl", part, shift, "insert.shift")
    return emit.binary("or", emit.binary("and", whole, ~mask, "insert.mask"), part, "insert.insert")


def repeat_byte(emit: Emitter, byte: Value, size: int) -> Value:
    """What a memset leaves in an integer: the byte times 0x0101...01."""
    if size == 1:
        return byte
    wide = emit.cast("zext", byte, IntType(size * 8), "zext")
    return emit.binary("mul", wide, int.from_bytes(b"\1" * size), "isplat")
