"""Removing the phis that mem2reg placed but that turn out to have only one value.

Removing one may make another trivial, and with undef operands the result depends on the order. LLVM sweeps
a hash table keyed by block number and alloca number until nothing changes, so that table's order is
reproduced here; but only phis that could have changed are looked at again.
"""

from heapq import heappop, heappush

from difftest.ir.calls import CallBase
from difftest.ir.constants import ConstantAggregate, Poison, Undef
from difftest.ir.instructions import Instruction, Phi
from difftest.ir.values import Value
from difftest.models.sroa.analysis.order import Dominance
from difftest.models.sroa.analysis.poison import MAX_DEPTH, is_never_poison
from difftest.models.sroa.state import State

_SMALLEST_TABLE = 64


def _is_undefined(value: Value) -> bool:
    """Undef, poison, or a constant with only those for members."""
    return isinstance(value, Undef) or (
        isinstance(value, ConstantAggregate) and all(map(_is_undefined, value.operands))
    )


def _defined_operands(phi: Phi) -> list[Value]:
    """The different values that it joins, up to two, apart from itself and undef."""
    values: list[Value] = []
    for value in phi.operands:
        if value is not phi and not _is_undefined(value) and value not in values:
            values.append(value)
            if len(values) == 2:
                break
    return values


def simplified_phi(phi: Phi, dominance: Dominance | None) -> Value | None:
    """The value that the phi may be replaced by."""
    values = _defined_operands(phi)
    if len(values) > 1:
        return None
    undef, poison = Undef(phi.type), Poison(phi.type)
    has_undef = any(value is not poison and _is_undefined(value) for value in phi.operands)
    if not values:
        return undef if has_undef else poison
    value = values[0]
    if (has_undef or poison in phi.operands) and not _is_available(value, phi, dominance):
        return None
    return None if has_undef and not is_never_poison(value, phi, dominance) else value


def _is_available(value: Value, phi: Phi, dominance: Dominance | None) -> bool:
    if not isinstance(value, Instruction):
        return True
    if dominance:
        return dominance.dominates(value, phi)
    return value.block is phi.function.entry and not (isinstance(value, CallBase) and value.is_terminator)


def hash_table_order(phis: dict[tuple[int, int], Phi]) -> list[Phi]:
    """As an `llvm::DenseMap` lists them after these insertions."""
    buckets: list[tuple[int, Phi] | None] = [None] * _SMALLEST_TABLE

    def insert(entry: tuple[int, Phi]) -> None:
        slot, stride = entry[0] % len(buckets), 1
        while buckets[slot]:
            slot, stride = (slot + stride) % len(buckets), stride + 1
        buckets[slot] = entry

    for count, ((block, alloca), phi) in enumerate(phis.items(), 1):
        if count * 4 >= len(buckets) * 3:
            entries, buckets = buckets, [None] * (2 * len(buckets))
            for entry in filter(None, entries):
                insert(entry)
        mixed = (block * 37 << 32 | alloca * 37) * 0xBF58476D1CE4E5B9 % 2**64
        insert((mixed ^ mixed >> 31, phi))
    return [entry[1] for entry in buckets if entry]


def remove_trivial_phis(state: State, phis: list[Phi], dominance: Dominance) -> None:
    places: dict[Value, int] = {phi: place for place, phi in enumerate(phis)}
    due = [(0, place) for place in range(len(phis))]  # A heap of (sweep, place).
    queued = set(range(len(phis)))
    # Phis kept only for fear of poison. A change a few operations away may yet settle that.
    doubtful: dict[int, None] = {}
    for attempt in range(MAX_DEPTH):
        removed = False
        while due:
            sweep, place = heappop(due)
            queued.remove(place)
            phi = phis[place]
            value = simplified_phi(phi, dominance) if phi.block else None
            if value is None:
                if phi.block and len(_defined_operands(phi)) == 1:
                    doubtful[place] = None
                continue
            for other in (places[user] for user in phi.users if user in places):
                if other not in queued:
                    queued.add(other)
                    heappush(due, (sweep + (other <= place), other))
            phi.replace_all_uses_with(value)
            state.erase(phi)
            removed = True
        if not removed:
            return
        due, queued, doubtful = [(attempt, place) for place in sorted(doubtful)], set(doubtful), {}
