"""Vector promotion: hold a partition in one vector, and reach its parts as lanes.

The candidates are the vector types that are loaded or stored whole, and those same bits cut into lanes of
any scalar type that is accessed. One is viable if every access covers whole lanes.
"""

from difftest.ir.constants import ConstantInt, aggregate, i32
from difftest.ir.datalayout import DataLayout
from difftest.ir.types import I1, FloatType, IntType, PointerType, StructType, Type, VectorType, member_count
from difftest.ir.values import Value
from difftest.models.sroa.analysis.intrinsics import LIFETIME_MARKERS, intrinsic_of
from difftest.models.sroa.conversion import can_convert
from difftest.models.sroa.emit import Emitter
from difftest.models.sroa.partitions import Partition
from difftest.models.sroa.slices import Slice, is_volatile

_MAX_LANES = 65535


class _Candidates:
    """Vector types of one size. A type of another size empties the list, but is remembered in `seen`."""

    def __init__(self, layout: DataLayout) -> None:
        self.layout = layout
        self.types: list[VectorType] = []
        self.seen: dict[VectorType, None] = {}

    def add(self, vector: VectorType) -> None:
        if self.types and self.layout.size_in_bits(vector) != self.layout.size_in_bits(self.types[0]):
            self.types = []
        else:
            self.types.append(vector)
            self.seen[vector] = None

    def add_recut(self, vectors: list[VectorType], lanes: list[Type]) -> None:
        for lane in lanes:
            if isinstance(lane, IntType | FloatType | PointerType):
                lane_bits = self.layout.size_in_bits(lane)
                for vector in vectors:
                    bits = self.layout.size_in_bits(vector)
                    if lane_bits not in (bits, bits // vector.count) and bits % lane_bits == 0:
                        self.add(VectorType(lane, bits // lane_bits))

    def ranked(self) -> list[VectorType]:
        """Pointer lanes win outright. Other lanes that disagree become integers, the widest first."""
        of_pointers = [vector for vector in self.seen if isinstance(vector.element, PointerType)]
        if not self.types or len(of_pointers) > 1:
            return []
        if len({vector.element for vector in self.seen}) == 1:
            return self.types[:1]
        if of_pointers:
            return of_pointers
        bits = self.layout.size_in_bits(self.types[0])
        counts = sorted({vector.count for vector in self.types})
        return [VectorType(IntType(bits // count), count) for count in counts]


def promotable_vector_type(layout: DataLayout, partition: Partition, vscale: int) -> VectorType | None:
    if not any(isinstance(piece.type, VectorType) for piece in partition.slices):
        return None
    candidates = _Candidates(layout)
    lanes: dict[Type, None] = {}
    pointer_lanes: dict[Type, None] = {}  # Tried only if nothing else will do.
    for piece in partition.slices:
        if type := piece.type:
            whole = partition.is_covered_by(piece)
            (pointer_lanes if not whole and isinstance(type.scalar, PointerType) else lanes)[type] = None
            if whole and isinstance(type, VectorType) and not type.scalable:
                candidates.add(type)
    whole_vectors = list(candidates.types)
    for scalars in (lanes, pointer_lanes) if whole_vectors else ():
        candidates.add_recut(whole_vectors, list(scalars))
        for vector in candidates.ranked():
            if vector.count <= _MAX_LANES and all(
                _covers_lanes(layout, partition, piece, vector, vscale) for piece in partition.all_slices
            ):
                return vector
        candidates.types = []
    return None


def _covers_lanes(
    layout: DataLayout, partition: Partition, piece: Slice, vector: VectorType, vscale: int
) -> bool:
    lane_size, odd_bits = divmod(layout.size_in_bits(vector.element), 8)
    begin = max(piece.begin, partition.begin) - partition.begin
    end = min(piece.end, partition.end) - partition.begin
    if odd_bits or begin % lane_size or end % lane_size or not begin < end <= vector.count * lane_size:
        return False
    user, type = piece.user, piece.type
    if type is None:
        return intrinsic_of(user) in LIFETIME_MARKERS or (piece.splittable and not is_volatile(user))
    if is_volatile(user) or isinstance(type, StructType):
        return False
    if piece.begin < partition.begin or piece.end > partition.end:
        type = IntType((end - begin) * 8)
    return can_convert(layout, type, lanes_type(vector.element, (end - begin) // lane_size), vscale)


def lanes_type(lane: Type, count: int) -> Type:
    return lane if count == 1 else VectorType(lane, count)


def extract_lanes(emit: Emitter, vector: Value, lanes: range) -> Value:
    if len(lanes) == member_count(vector.type):
        return vector
    if len(lanes) == 1:
        return emit.extract_element(vector, lanes.start, "vec.extract")
    return emit.shuffle(vector, None, lanes, "vec.extract")


def insert_lanes(emit: Emitter, vector: Value, part: Value, first: int) -> Value:
    if not isinstance(part.type, VectorType):
        return emit.insert_element(vector, part, i32(first), "vec.insert")
    if part.type is vector.type:
        return part
    count = member_count(vector.type)
    mask = [lane - first if 0 <= lane - first < part.type.count else -1 for lane in range(count)]
    expanded = emit.shuffle(part, None, mask, "vec.expand")
    from_part = aggregate(VectorType(I1, count), [ConstantInt(I1, lane >= 0) for lane in mask])
    return emit.select(from_part, expanded, vector, "vecblend")
