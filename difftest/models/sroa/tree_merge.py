"""A vector that is written in pieces and then read once is assembled by a balanced tree of shuffles.

Blending each piece in as it is stored would give a chain as long as the number of pieces.
"""

from itertools import pairwise

from difftest.ir.datalayout import DataLayout
from difftest.ir.instructions import Alloca, Instruction, Load, Store
from difftest.ir.types import I8, PointerType, Type, VectorType, member_count
from difftest.ir.values import Value
from difftest.models.sroa.emit import Emitter
from difftest.models.sroa.partitions import Partition
from difftest.models.sroa.slices import Slice, is_volatile
from difftest.models.sroa.state import State


def merge_as_tree(state: State, partition: Partition, alloca: Alloca) -> bool:
    """Rewrite all the partition's accesses onto `alloca`, if they have that shape."""
    type = alloca.allocated_type
    lane = type.element if isinstance(type, VectorType) else I8
    found = _match(state, partition, lane)
    if found is None:
        return False
    load, stores = found
    emit = Emitter(state, _merge_point(state, stores))
    parts = [store.value for store in stores]
    while len(parts) > 1:
        pairs = zip(parts[::2], parts[1::2], strict=False)
        parts = [_concatenate(emit, *pair, lane) for pair in pairs] + parts[len(parts) & ~1 :]
    emit.store(parts[0], alloca, alloca.align)
    load.replace_all_uses_with(
        Emitter(state, load).load(load.type, alloca, alloca.align, f"{load.name}.sroa.new.load")
    )
    state.dead += [*stores, load]
    return True


def _is_mergeable(layout: DataLayout, piece: Slice) -> bool:
    type = piece.type
    if not isinstance(type, VectorType) or type.scalable or isinstance(type.element, PointerType):
        return False
    return layout.size_in_bits(type.element) % 8 == 0 and not is_volatile(piece.user)


def _match(state: State, partition: Partition, lane: Type) -> tuple[Load, list[Store]] | None:
    """The one load, and stores that tile the partition in one block ahead of it."""
    layout, slices = state.layout, partition.slices
    if partition.tails or len(slices) < 3 or not all(_is_mergeable(layout, piece) for piece in slices):
        return None
    reads = [piece for piece in slices if isinstance(piece.user, Load)]
    writes = [piece for piece in slices if isinstance(piece.user, Store)]
    if len(reads) != 1 or not partition.is_covered_by(reads[0]):
        return None
    tiled = all(first.end == second.begin for first, second in pairwise(writes))
    if not tiled or (writes[0].begin, writes[-1].end) != (partition.begin, partition.end):
        return None
    load, stores = reads[0].user, [piece.user for piece in writes if isinstance(piece.user, Store)]
    assert isinstance(load, Load)
    for store in stores:
        splits_a_lane = layout.size_in_bits(store.value.type) % layout.size_in_bits(lane)
        if splits_a_lane or store.block is not stores[0].block:
            return None
        if store.block is load.block and not state.order.precedes(store, load):
            return None
    return load, stores


def _merge_point(state: State, stores: list[Store]) -> Instruction:
    """LLVM merges at the store with the highest offset.

    It does so even if another store's value is computed later, and then its output does not verify. Only in
    that case, this merges at the store that runs last.
    """
    highest = stores[-1]
    for value in (store.value for store in stores):
        if (
            isinstance(value, Instruction)
            and value.block is highest.block
            and state.order.precedes(highest, value)
        ):
            return state.order.sorted([*stores])[-1]
    return highest


def _concatenate(emit: Emitter, first: Value, second: Value, lane: Type) -> Value:
    layout = emit.layout
    first, second = (
        emit.cast(
            "bitcast", part, VectorType(lane, layout.size_in_bits(part.type) // layout.size_in_bits(lane))
        )
        for part in (first, second)
    )
    low, high = member_count(first.type), member_count(second.type)
    width = max(low, high)
    first, second = (
        part if count == width else emit.shuffle(part, None, [*range(count), *[-1] * (width - count)])
        for part, count in ((first, low), (second, high))
    )
    return emit.shuffle(first, second, [*range(low), *range(width, width + high)])
