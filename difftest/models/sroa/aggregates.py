"""Phase 1: turn loads and stores of whole structs and arrays into one access for each scalar in them.

This runs on everything derived from an alloca, even one that later proves to escape. On the way it moves
GEPs through phis and selects (see `unfolding`).
"""

from collections.abc import Iterator
from itertools import islice

from difftest.ir.calls import Call
from difftest.ir.constants import Poison, i32
from difftest.ir.datalayout import DataLayout, common_alignment
from difftest.ir.dominators import reverse_post_order
from difftest.ir.errors import Unsupported
from difftest.ir.instructions import Alloca, GetElementPtr, InsertValue, Instruction, Load, Store
from difftest.ir.module import BasicBlock
from difftest.ir.types import ArrayType, StructType, Type, member_count, member_type
from difftest.ir.values import Value
from difftest.models.sroa.analysis.intrinsics import intrinsic_of
from difftest.models.sroa.analysis.pointers import strip_inbounds_offsets
from difftest.models.sroa.debug.assignments import relink
from difftest.models.sroa.debug.expressions import Fragment
from difftest.models.sroa.emit import INBOUNDS, Emitter
from difftest.models.sroa.metadata import copy_access_tags
from difftest.models.sroa.state import State
from difftest.models.sroa.unfolding import unfold

DERIVING_OPCODES = frozenset({"bitcast", "addrspacecast", "getelementptr", "phi", "select"})
MAX_SCALARS = 100_000
"""In one load or store. Each becomes three instructions."""
_UNCHECKED_UNFOLDINGS = 200


def split_aggregate_accesses(state: State, alloca: Alloca) -> None:
    seen: set[Value] = set()
    pending = _new_users(alloca, seen)
    unfoldings = 0
    reachable: set[BasicBlock] = set()
    while pending:
        user, index = pending.pop()
        if isinstance(user, Load):
            if _has_members(user.type) and user.is_simple:
                _split_load(state, user)
        elif isinstance(user, Store):
            if index == 1 and _has_members(user.operands[0].type) and user.is_simple:
                _split_store(state, user)
        elif user.opcode in DERIVING_OPCODES:
            # In unreachable code a GEP may feed its own select, and LLVM unfolds that for ever.
            if unfoldings > _UNCHECKED_UNFOLDINGS and not reachable:
                reachable = set(reverse_post_order(state.function))
            endless = reachable and user.block not in reachable
            if isinstance(user, GetElementPtr) and not endless and (unfolded := unfold(state, user)):
                seen.add(user := unfolded)
                unfoldings += 1
            pending += _new_users(user, seen)


def _new_users(pointer: Instruction, seen: set[Value]) -> list[tuple[Instruction, int]]:
    """The first use by each instruction that is not yet in `seen`, which it then joins."""
    found = []
    for user, index in pointer.uses:
        if user not in seen and isinstance(user, Instruction):
            seen.add(user)
            found.append((user, index))
    return found


def _has_members(type: Type) -> bool:
    """No GEP can address the members of a scalable struct. LLVM tries to, and aborts."""
    return isinstance(type, ArrayType) or (isinstance(type, StructType) and not type.is_scalable)


def _scalars(layout: DataLayout, type: Type) -> Iterator[tuple[tuple[int, ...], int, Type]]:
    """The index path, offset and type of each scalar or vector inside `type`."""
    if not type.is_aggregate:
        yield (), 0, type
    elif layout.size_in_bits(type):
        for index in range(member_count(type)):
            start = layout.member_offset(type, index)
            for path, offset, scalar in _scalars(layout, member_type(type, index)):
                yield (index, *path), start + offset, scalar


def _parts(layout: DataLayout, type: Type) -> list[tuple[tuple[int, ...], int, Type]]:
    parts = list(islice(_scalars(layout, type), MAX_SCALARS + 1))
    if len(parts) > MAX_SCALARS:
        raise Unsupported(f"a load or store of an aggregate of more than {MAX_SCALARS:,} scalars")
    return parts


def _member_name(whole: Value, path: tuple[int, ...]) -> str:
    return ".".join([whole.name, "fca", *map(str, path)])


def _split_load(state: State, load: Load) -> None:
    emit = Emitter(state, load)
    whole: Value = Poison(load.type)
    parts = []
    for path, offset, type in _parts(state.layout, load.type):
        name = _member_name(load, path)
        pointer = emit.gep(load.type, load.pointer, [i32(0), *map(i32, path)], INBOUNDS, f"{name}.gep")
        part = emit.add(Load(type, pointer, common_alignment(load.align, offset)), f"{name}.load")
        copy_access_tags(state.layout, load, part, offset)
        whole = emit.add(InsertValue(whole, part, path), f"{name}.insert")
        parts.append(part)
    for user in dict.fromkeys(load.users):
        if isinstance(user, Call) and intrinsic_of(user) == "fake.use":
            for part in parts:
                Emitter(state, user).add(Call(user.function_type, user.callee, [part]))
            state.erase(user)
    load.replace_all_uses_with(whole)
    state.erase(load)


def _split_store(state: State, store: Store) -> None:
    emit = Emitter(state, store)
    whole, base = store.value, strip_inbounds_offsets(store.pointer)
    for path, offset, type in _parts(state.layout, whole.type):
        name = _member_name(whole, path)
        member = emit.extract_value(whole, path, f"{name}.extract")
        pointer = emit.gep(whole.type, store.pointer, [i32(0), *map(i32, path)], INBOUNDS, f"{name}.gep")
        part = emit.add(Store(member, pointer, common_alignment(store.align, offset)))
        copy_access_tags(state.layout, store, part, offset)
        if isinstance(base, Alloca):
            bits = Fragment(offset * 8, state.layout.size_in_bits(type))
            relink(state.records, store, part, pointer, member, (base, bits))
    state.records.erase(state.records.linked_to(store))
    state.erase(store)
