"""What the outside sees of volatile and atomic accesses, and what it may do in return."""

from __future__ import annotations

from typing import Final

from difftest.ir.instructions import CmpXchg, Fence, Instruction, Load, MemoryAccess
from difftest.semantics.concrete.bytewise import Bytes
from difftest.semantics.concrete.events import Access, Event
from difftest.semantics.concrete.machine import Machine
from difftest.semantics.concrete.shapes import Shape
from difftest.semantics.concrete.values import Datum, Pointer, UndefinedBehaviour

_GUARANTEES: Final = {
    "monotonic": {"monotonic"},
    "acquire": {"monotonic", "acquire"},
    "release": {"monotonic", "release"},
    "acq_rel": {"monotonic", "acquire", "release"},
    "seq_cst": {"monotonic", "acquire", "release", "seq_cst"},
}


def guarantees(instruction: MemoryAccess | Fence) -> frozenset[str]:
    given = set(_GUARANTEES[instruction.ordering])
    if isinstance(instruction, CmpXchg):
        given |= {f"{each} on failure" for each in _GUARANTEES[instruction.failure_ordering]}
    return frozenset(given if instruction.syncscope else given | {"system-wide"})


def is_seen(site: Instruction) -> bool:
    """Whether LLVM must keep an access as it is."""
    return isinstance(site, MemoryAccess) and (site.volatile or site.ordering in _GUARANTEES)


def report(
    machine: Machine, instruction: MemoryAccess, place: Pointer, shape: Shape, stored: Bytes | None
) -> None:
    """Volatile accesses are seen from outside, and so are those that synchronise with other threads."""
    block, offset, _ = place
    assert block is not None
    is_ordered = instruction.ordering in _GUARANTEES
    is_listed = is_ordered and not machine.guard and not block.is_local
    if shape.size and (instruction.volatile or is_listed):
        words = [
            "volatile" * instruction.volatile,
            "" if machine.guard else instruction.ordering,
            instruction.opcode,
        ]
        machine.observer.accesses.append(
            Access(" ".join(filter(None, words)), block, offset, shape.size, stored, instruction)
        )
    if is_ordered and machine.guard and not (block.is_private or block.is_constant):
        values = [(shape, machine.memory.decode(shape, stored))] if stored else []
        synchronise(machine, instruction, f"atomic {instruction.opcode} at {block.name}{offset:+}", values)


def synchronise(
    machine: Machine, instruction: MemoryAccess | Fence, name: str, values: list[tuple[Shape, Datum]]
) -> None:
    """A release shows memory to other threads. After an acquire, they may have changed it."""
    guard, given = machine.guard, guarantees(instruction)
    assert guard is not None
    acquires = "acquire" in given and instruction.opcode != "store"
    releases = "release" in given and instruction.opcode != "load"
    if (acquires or releases) and "system-wide" in given and guard.promises("nosync"):
        raise UndefinedBehaviour("a nosync function synchronises")
    event = Event(
        name, instruction, values, reads_all=releases and not guard.has_shared_noalias, ordering=given
    )
    key = f"event {machine.observer.count + 1}"
    if acquires and machine.is_source and not (guard.invariant or guard.has_shared_noalias):
        event.writes_all = machine.world.decide(f"other threads write memory at {key}", (False, True))
    machine.observer.observe(event)
    if event.writes_all:
        machine.memory.overwrite_public(key, spare_written=True)


def interference(machine: Machine, instruction: Load, place: Pointer, shape: Shape) -> Bytes | None:
    """What a volatile or ordered load finds, if a device or another thread has written there."""
    block, guard = place.block, machine.guard
    if (
        not guard
        or not block
        or block.is_private
        or block.is_constant
        or instruction.metadata.keys() & {"invariant.load"}
    ):
        return None
    observer = machine.observer
    accesses = observer.accesses if machine.is_source else observer.script[observer.count].accesses
    if any(each.block is None for each in accesses[: len(observer.accesses)]):
        return None  # A memory intrinsic may become any number of accesses, so the two runs count apart.
    key = f"access {len(observer.accesses)} since event {observer.count}"
    if instruction.ordering == "unordered" or not machine.world.decide(
        f"memory changes at {key}", (False, True)
    ):
        return None
    guard.unsteady.add(block)
    return machine.memory.supplied(block, key, place.offset, shape.size, shape)
