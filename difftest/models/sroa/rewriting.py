"""Phase 5: point each slice of a partition at the partition's new alloca.

`SliceRewrite` holds the part of one slice that falls in one partition, and the ways to read and write it.
The functions here rewrite loads, stores, phis and selects; `rewriting_calls` has the intrinsics. Each
returns why the new access keeps the alloca in memory, or "" if it does not.
"""

from dataclasses import dataclass

from difftest.ir.datalayout import common_alignment
from difftest.ir.instructions import Alloca, Instruction, Load, Phi, Store
from difftest.ir.types import IntType, PointerType, Type
from difftest.ir.values import Value
from difftest.models.sroa.analysis.effects import first_insertion_point
from difftest.models.sroa.analysis.loads import Access
from difftest.models.sroa.analysis.pointers import strip_inbounds_offsets
from difftest.models.sroa.conversion import can_convert, convert
from difftest.models.sroa.debug.assignments import relink
from difftest.models.sroa.debug.expressions import Fragment
from difftest.models.sroa.emit import Emitter
from difftest.models.sroa.metadata import LOOP_KINDS, copy_access_tags, copy_load_metadata, copy_metadata
from difftest.models.sroa.partitions import Partition
from difftest.models.sroa.slices import Slice, users_through
from difftest.models.sroa.state import State
from difftest.models.sroa.vectors import extract_lanes, insert_lanes, lanes_type
from difftest.models.sroa.widening import extract_integer, insert_integer

VOLATILE = "an access is volatile"
MISFIT = "an access cannot be expressed in the partition's type"


@dataclass(slots=True)
class Destination:
    """Where a partition of `old` goes."""

    old: Alloca
    new: Alloca
    partition: Partition
    by_lanes: bool
    by_bits: bool
    choices: dict[Instruction, int]
    """The phis and selects that lead to it, with the alignment that accesses through them now have."""


class SliceRewrite:
    def __init__(self, state: State, destination: Destination, piece: Slice) -> None:
        partition = destination.partition
        self.state = state
        self.layout = state.layout
        self.destination = destination
        self.piece = piece
        self.alloca = destination.new
        self.type = self.alloca.allocated_type
        self.by_lanes = destination.by_lanes
        self.by_bits = destination.by_bits
        self.is_split = piece.begin < partition.begin or piece.end > partition.end
        self.begin, end = piece.begin, piece.end
        if self.is_split:
            self.begin, end = max(self.begin, partition.begin), min(end, partition.end)
        self.size = end - self.begin
        self.offset = self.begin - partition.begin
        """From the start of the new alloca."""
        self.skipped = self.begin - piece.begin
        """From the start of the access."""
        self.is_whole = self.size == partition.size
        self.old_pointer = piece.user.operands[piece.index]
        self.emit = Emitter(state, piece.user, f"{self.alloca.name}.{piece.begin}.")

    @property
    def align(self) -> int:
        return common_alignment(self.alloca.align, self.offset)

    @property
    def lanes(self) -> range:
        lane_size = self.layout.store_size(self.type.scalar)
        return range(self.offset // lane_size, (self.offset + self.size) // lane_size)

    def pointer(self) -> Value:
        """To the slice's bytes in the new alloca, in the address space of the old pointer."""
        return self.emit.offset(self.alloca, self.offset, self.old_pointer.type)

    def whole_pointer(self, volatile: bool) -> Value:
        """Only a volatile access has to stay in its address space."""
        return (
            self.emit.cast("addrspacecast", self.alloca, self.old_pointer.type) if volatile else self.alloca
        )

    def load_all(self, name: str = "load") -> Load:
        return self.emit.load(self.type, self.alloca, self.alloca.align, name)

    def load_bits(self, name: str = "load") -> Value:
        return convert(self.emit, self.load_all(name), IntType(self.layout.size_in_bits(self.type)))

    def with_bits(self, part: Value) -> Value:
        """The alloca's contents with `part` in the slice's place. So too for lanes."""
        return convert(
            self.emit, insert_integer(self.emit, self.load_bits("oldload"), part, self.offset), self.type
        )

    def with_lanes(self, part: Value) -> Value:
        return insert_lanes(self.emit, self.load_all("oldload"), part, self.lanes.start)

    def inherit(self, access: Access) -> None:
        """Give a new load or store the metadata that holds for any part of the old access."""
        old = self.piece.user
        if old.metadata:
            copy_metadata(old, access, LOOP_KINDS)
            copy_access_tags(self.layout, old, access, self.skipped)

    def track(self, write: Instruction, address: Value, value: Value | None) -> None:
        """Let the debug records of an assignment follow it to the new write."""
        if self.state.records.present:
            bits = Fragment(self.begin * 8, self.size * 8)
            part = (self.destination.old, bits) if self.is_split else None
            relink(self.state.records, self.piece.user, write, address, value, part)


def _keep_atomicity(old: Access, new: Access) -> None:
    """No other thread can see the alloca, so only a volatile access stays atomic."""
    if old.volatile and old.ordering:
        new.ordering, new.syncscope = old.ordering, old.syncscope


def rewrite_load(rewrite: SliceRewrite, load: Load) -> str:
    emit, obstacle = rewrite.emit, VOLATILE if load.volatile else ""
    type = IntType(rewrite.size * 8) if rewrite.is_split else load.type
    if rewrite.by_lanes:
        vector = rewrite.load_all()
        copy_metadata(load, vector, LOOP_KINDS)
        value = extract_lanes(emit, vector, rewrite.lanes)
    elif rewrite.by_bits and isinstance(load.type, IntType):
        value = rewrite.load_bits()
        if not rewrite.is_whole:
            value = extract_integer(emit, value, rewrite.size, rewrite.offset)
        value = emit.cast("zext", value, type)
    elif rewrite.is_whole and (
        can_convert(rewrite.layout, rewrite.type, type) or _overruns(rewrite, load, type)
    ):
        value = _load_whole(rewrite, load, type)
    else:
        value = emit.load(type, rewrite.pointer(), rewrite.align, load.name, load.volatile)
        _keep_atomicity(load, value)
        rewrite.inherit(value)
        obstacle = obstacle or MISFIT
    value = convert(emit, value, type)
    if rewrite.is_split:
        _patch_into(rewrite, load, value)
    else:
        load.replace_all_uses_with(value)
    rewrite.state.dead.append(load)
    return obstacle


def _overruns(rewrite: SliceRewrite, load: Load, type: Type) -> bool:
    """Whether this is an integer load that runs off the end of an integer alloca."""
    integers = isinstance(rewrite.type, IntType) and isinstance(type, IntType)
    return integers and rewrite.layout.store_size(type) > rewrite.size and not load.volatile


def _load_whole(rewrite: SliceRewrite, load: Load, type: Type) -> Value:
    emit, stored = rewrite.emit, rewrite.type
    align = load.align if load.volatile and load.ordering else rewrite.alloca.align
    new = emit.load(stored, rewrite.whole_pointer(load.volatile), align, load.name, load.volatile)
    _keep_atomicity(load, new)
    copy_load_metadata(rewrite.layout, load, new)
    copy_access_tags(rewrite.layout, load, new, rewrite.skipped)
    if not (isinstance(stored, IntType) and isinstance(type, IntType) and stored.bits < type.bits):
        return new
    value = emit.cast("zext", new, type, "load.ext")
    return (
        emit.binary("shl", value, type.bits - stored.bits, "endian_shift")
        if emit.layout.big_endian
        else value
    )


def _patch_into(rewrite: SliceRewrite, load: Load, part: Value) -> None:
    """A split load stays until the last partition; each one inserts its part into the load's result."""
    assert load.next is not None
    emit = Emitter(rewrite.state, load.next, rewrite.emit.prefix, ahead_of_records=True)
    rest = Instruction("placeholder", load.type, [])
    load.replace_all_uses_with(insert_integer(emit, rest, part, rewrite.skipped))
    rest.replace_all_uses_with(load)


def rewrite_store(rewrite: SliceRewrite, store: Store) -> str:
    emit, layout, value = rewrite.emit, rewrite.layout, store.value
    if isinstance(value.type, PointerType) and isinstance(base := strip_inbounds_offsets(value), Alloca):
        rewrite.state.after_promotion[base] = None
    if rewrite.is_split:
        value = extract_integer(emit, value, rewrite.size, rewrite.skipped)
    part, pointer, align = value, None, rewrite.alloca.align
    if rewrite.by_lanes:
        if value.type is not rewrite.type:
            lanes = convert(emit, value, lanes_type(rewrite.type.scalar, len(rewrite.lanes)))
            value = rewrite.with_lanes(lanes)
    elif rewrite.by_bits and layout.size_in_bits(value.type) != layout.size_in_bits(rewrite.type):
        value = rewrite.with_bits(value)
    elif rewrite.by_bits or (rewrite.is_whole and can_convert(layout, value.type, rewrite.type)):
        value = convert(emit, value, rewrite.type)
    else:
        pointer, align = rewrite.pointer(), rewrite.align
    if store.volatile and store.ordering:
        align = store.align
    pointer = pointer or rewrite.whole_pointer(store.volatile)
    new = emit.store(value, pointer, align, store.volatile)
    _keep_atomicity(store, new)
    rewrite.inherit(new)
    rewrite.track(new, pointer, part if rewrite.by_lanes else value)
    rewrite.state.dead.append(store)
    if store.volatile:
        return VOLATILE
    return "" if pointer is rewrite.alloca and value.type is rewrite.type else MISFIT


def rewrite_choice(rewrite: SliceRewrite, choice: Instruction) -> str:
    """A phi or select. Whether that is an obstacle is for `speculation` to say, once all slices are done."""
    old = rewrite.old_pointer
    assert isinstance(old, Instruction)
    if isinstance(choice, Phi):
        position = first_insertion_point(old.parent) if isinstance(old, Phi) else None
        rewrite.emit = Emitter(rewrite.state, position or old, rewrite.emit.prefix, position is not None)
        rewrite.emit.location = old.metadata.get("dbg")
    pointer = rewrite.pointer()
    if len(choice.operands) <= old.use_count:
        indices = [index for index, operand in enumerate(choice.operands) if operand is old]
    else:
        indices = sorted(index for user, index in old.uses if user is choice)
    for index in indices:
        choice.set_operand(index, pointer)
    rewrite.state.discard_if_dead(old)
    aligned = rewrite.destination.choices
    if choice not in aligned or rewrite.align < aligned[choice]:
        aligned[choice] = rewrite.align
        for _, user in users_through(choice):
            if isinstance(user, Access):
                user.align = min(user.align, rewrite.align)
    return ""
