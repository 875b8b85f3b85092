"""Allocating and freeing. An allocation is no event: LLVM may remove one or make it a local."""

from __future__ import annotations

from math import prod

from difftest.ir.attributes import Attributes
from difftest.ir.calls import CallBase
from difftest.ir.types import PTR
from difftest.semantics.concrete.accesses import read
from difftest.semantics.concrete.bytewise import ZEROS, require_small
from difftest.semantics.concrete.effects import WRITE
from difftest.semantics.concrete.machine import Intrinsic, Machine
from difftest.semantics.concrete.pointers import locate, null_is_valid
from difftest.semantics.concrete.values import NULL, Datum, Pointer, Undecided, UndefinedBehaviour, is_null


def allocator(
    sizes: tuple[int, ...], *, align: int | None = None, zeroed: bool = False, old: int | None = None
) -> Intrinsic:
    """Takes positions of arguments: the factors of the size, the alignment, and an object to replace."""

    def allocate(machine: Machine, call: CallBase, arguments: list[Datum]) -> Pointer:
        numbers = [arguments[index] for index in (*sizes, *(() if align is None else (align,)))]
        for number in numbers:
            machine.require_defined(number, "the size of an allocation")
        size, boundary = prod(numbers[: len(sizes)]), 16 if align is None else numbers[-1]
        if boundary.bit_count() != 1 or (old is not None and not size):
            raise Undecided("an allocation that may well fail")
        may_fail = "nonnull" not in call.attributes.result and not call.callee_name.startswith("_Zn")
        may_fail &= call.type is PTR and not null_is_valid(call)  # Else a failure could not be told.
        key, is_huge = f"allocations of {size} bytes fail", size >> machine.shapes[call.type].index_bits - 8
        if is_huge and machine.is_source:
            machine.world.insist(key, True)
        is_doomed = machine.world.decide(key, (False, True), afresh=machine.is_source and may_fail)
        if is_huge and not (is_doomed and may_fail):
            raise Undecided("an allocation that may well fail")
        if is_doomed and may_fail and (not machine.is_source or not machine.fork(2, "an allocation")):
            return NULL  # The source may succeed all the same, since LLVM may remove the allocation.
        promised = call.attributes.result.get("align")
        block = machine.new_local(
            "a heap object",
            size,
            max(boundary, promised if isinstance(promised, int) and machine.is_source else 1),
        )
        block.is_heap = True
        if zeroed:
            machine.memory.write(block, 0, require_small(size), ZEROS)
        if old is not None and not is_null(arguments[old]):
            place = locate(machine, arguments[old], 0, 1, "realloc", call)
            if not (place.block and place.block.is_local):
                raise Undecided("realloc of an object whose size is not known")
            kept = min(size, place.block.size)
            machine.memory.write(block, 0, kept, read(machine, call, place, kept))
            free(machine, call, [place])
        return Pointer(block, 0)

    return allocate


def free(machine: Machine, call: CallBase, arguments: list[Datum]) -> None:
    if is_null(arguments[0]):
        return
    block, offset, _ = place = locate(machine, arguments[0], 0, 1, "free", call)
    guard = machine.guard
    assert block is not None and guard is not None
    if (
        offset
        or block in machine.memory.dead
        or block.name[0] == "@"
        or not (block.is_heap or block.outlives_call)
    ):
        raise UndefinedBehaviour("free of what is not a live allocation")
    is_kept = any("nofree" in frame.attributes and block.birth <= frame.births for frame in guard.frames)
    if (
        is_kept
        or any("nofree" in grant.attributes for grant in guard.grants_of(place))
        or not guard.permits(place) & WRITE
    ):
        raise UndefinedBehaviour("free of memory that the function promised to leave")
    machine.memory.dead.add(block)


def declared(function: Attributes, parameters: list[Attributes]) -> Intrinsic | None:
    """For a function that says with `allockind` what it does."""
    kinds = str(function.get("allockind", "")).strip('"').split(",")
    align, old = (
        next((n for n, each in enumerate(parameters) if name in each), None)
        for name in ("allocalign", "allocptr")
    )
    if "free" in kinds and old is not None:
        return lambda machine, call, arguments: free(machine, call, arguments[old:])
    if (
        {"alloc", "realloc"}.isdisjoint(kinds)
        or {"zeroed", "uninitialized", "realloc"}.isdisjoint(kinds)
        or "allocsize" not in function
    ):
        return None
    sizes = tuple(map(int, str(function["allocsize"]).split(",")))
    return allocator(sizes, align=align, zeroed="zeroed" in kinds, old=old)
