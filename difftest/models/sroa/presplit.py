"""Splitting integer loads and stores that only copy memory, before partitions are final.

Front ends often copy a small struct with one wide load and one wide store. If such a copy spans several
partitions, both ends are cut at the partitions' borders, so that it does not hold them together.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from difftest.ir.datalayout import common_alignment
from difftest.ir.instructions import Alloca, Instruction, Load, Store
from difftest.ir.types import IntType
from difftest.ir.values import Value
from difftest.models.sroa.debug.records import ASSIGN_ID
from difftest.models.sroa.emit import Emitter
from difftest.models.sroa.metadata import LOOP_KINDS, copy_access_tags, copy_metadata
from difftest.models.sroa.partitions import form_partitions
from difftest.models.sroa.slices import Slice
from difftest.models.sroa.state import State


@dataclass(slots=True)
class _Plan:
    piece: Slice
    cuts: list[int]
    """Offsets from the start of the access."""

    @property
    def ranges(self) -> Iterator[tuple[int, int]]:
        return pairwise([0, *self.cuts, self.piece.end - self.piece.begin])


def presplit(state: State, slices: list[Slice]) -> list[Slice]:
    """Returns the slices as they are afterwards, sorted."""
    if not any(piece.splittable and _is_part_of_copy(piece.user) for piece in slices):
        return slices
    plans, whole_loads = _plan(slices)
    for access, plan in plans.items():
        if isinstance(access, Store) and access.value in plans and plans[access.value].cuts != plan.cuts:
            whole_loads.add(access.value)
    splitter = _Splitter(state, plans)
    for access in plans:
        if isinstance(access, Load) and access not in whole_loads:
            splitter.split_load(access)
    for access in plans:
        if isinstance(access, Store) and access.value not in whole_loads:
            splitter.split_store(access)
    kept = [piece for piece in slices if piece not in splitter.replaced]
    return sorted(kept + splitter.new_slices, key=Slice.sort_key)


def _is_part_of_copy(access: Instruction) -> bool:
    if isinstance(access, Load):
        return all(isinstance(user, Store) and user.is_simple for user in access.users)
    return isinstance(access, Store) and isinstance(access.value, Load) and access.value.is_simple


def _plan(slices: list[Slice]) -> tuple[dict[Value, _Plan], set[Value]]:
    """Where each copy would be cut, and the loads that must stay whole because one of their ends does."""
    plans: dict[Value, _Plan] = {}
    whole_loads: set[Value] = set()
    for partition in form_partitions(slices):
        for piece in partition.slices:
            user = piece.user
            crosses = piece.splittable and piece.end > partition.end
            if crosses and _is_part_of_copy(user):
                plans[user] = _Plan(piece, [partition.end - piece.begin])
            elif isinstance(user, Load):
                whole_loads.add(user)
            elif isinstance(user, Store) and not crosses:
                whole_loads.add(user.value)
        for piece in partition.tails:
            if piece.user in plans and piece.end > partition.end:
                plans[piece.user].cuts.append(partition.end - piece.begin)
    return plans, whole_loads


class _Splitter:
    def __init__(self, state: State, plans: dict[Value, _Plan]) -> None:
        self.state = state
        self.plans = plans
        self.replaced: set[Slice] = set()
        self.new_slices: list[Slice] = []
        self.load_parts: dict[Value, list[Load]] = {}

    def split_load(self, load: Load) -> None:
        """A load from this alloca, and its stores to anywhere but a planned place in this alloca."""
        plan = self.plans[load]
        parts = self.load_parts[load] = [self._load_part(load, *bounds) for bounds in plan.ranges]
        self._replace_slice(plan, parts)
        for store in load.users:
            if isinstance(store, Store) and store not in self.plans:
                for part, (begin, _) in zip(parts, plan.ranges, strict=True):
                    new = self._store_part(store, part, begin)
                    copy_metadata(store, new, (ASSIGN_ID,))
                    copy_access_tags(self.state.layout, store, new, begin)
                self._revisit(store.pointer)
                self.state.dead.append(store)
        self.state.dead.append(load)

    def split_store(self, store: Store) -> None:
        plan, load = self.plans[store], store.value
        assert isinstance(load, Load)
        ready = self.load_parts.get(load)
        parts = [
            self._store_part(store, ready[number] if ready else self._load_part(load, begin, end), begin)
            for number, (begin, end) in enumerate(plan.ranges)
        ]
        self._replace_slice(plan, parts)
        if not ready:
            self._revisit(load.pointer)
        if load.use_count == 1:
            self.state.dead.append(load)
        self.state.dead.append(store)

    def _load_part(self, load: Load, begin: int, end: int) -> Load:
        emit = Emitter(self.state, load)
        pointer = emit.offset(load.pointer, begin)
        part = emit.load(IntType((end - begin) * 8), pointer, common_alignment(load.align, begin), load.name)
        copy_metadata(load, part, LOOP_KINDS)
        return part

    def _store_part(self, store: Store, value: Value, begin: int) -> Store:
        emit = Emitter(self.state, store)
        part = emit.store(value, emit.offset(store.pointer, begin), common_alignment(store.align, begin))
        copy_metadata(store, part, LOOP_KINDS)
        return part

    def _replace_slice(self, plan: _Plan, parts: list[Load] | list[Store]) -> None:
        self.replaced.add(plan.piece)
        start = plan.piece.begin
        for part, (begin, end) in zip(parts, plan.ranges, strict=True):
            index, type = plan.piece.index, part.accessed_type
            self.new_slices.append(Slice(start + begin, start + end, part, index, False, type))

    def _revisit(self, pointer: Value) -> None:
        """The copy's other end is now accessed in pieces, so if it is an alloca it needs another look."""
        if isinstance(pointer, Alloca):
            self.state.promotable.pop(pointer, None)
        self.state.revisit_base_of(pointer)
