"""The promises that bind a definition from when it is entered until it is left."""

from __future__ import annotations

from difftest.ir.calls import CallBase
from difftest.ir.module import Function
from difftest.semantics.concrete import effects
from difftest.semantics.concrete.accesses import is_tail_call
from difftest.semantics.concrete.aliasing import Ledger
from difftest.semantics.concrete.bytewise import poisoned, uninitialised
from difftest.semantics.concrete.guard import Frame, Grant
from difftest.semantics.concrete.machine import Machine
from difftest.semantics.concrete.plans import Plan
from difftest.semantics.concrete.values import (
    Block,
    Datum,
    Fuzzy,
    Pointer,
    Undecided,
    UndefinedBehaviour,
    scalars,
)


def open_frame(
    machine: Machine, function: Function, plan: Plan, arguments: list[Datum], site: CallBase | None
) -> Frame:
    """Marks the pointers among `arguments` as based on their parameters."""
    guard = machine.guard
    assert guard is not None
    if site and "norecurse" in plan.function and any(outer.function is function for outer in guard.frames):
        raise UndefinedBehaviour("a norecurse function recurses")
    least, greatest = plan.vscales
    if not least <= machine.shapes.vscale <= greatest:
        raise UndefinedBehaviour("vscale is outside a vscale_range")
    machine.flushes_denormals |= plan.flushes_denormals
    machine.has_loose_maths |= plan.has_loose_maths
    if site and not {"alias.scope", "noalias", "tbaa"}.isdisjoint(site.metadata):
        machine.doubts["alias metadata on a call that the referee follows"] = None
    caller = guard.frames[-1] if is_tail_call(site) else None
    frame = Frame(function, plan.function, plan.effects, machine.births, caller, not guard.frames)
    for index, attributes, allowed, ranges in plan.granting:
        pointer = arguments[index]
        if pointer.__class__ is Pointer:
            pointer = machine.memory.resolve(pointer)
            machine.memory.spend(sum([high - low for low, high in ranges]))
            pending = {pointer.offset + at for low, high in ranges for at in range(low, high)}
            grant = Grant(
                pointer, attributes, allowed, pending, Ledger() if "noalias" in attributes else None
            )
            frame.grants.append(grant)
            arguments[index] = Pointer(pointer.block, pointer.offset, (*pointer.via[-16:], grant))
        elif pointer.__class__ is list and Pointer in map(type, scalars(pointer)):
            frame.effects = frame.effects._replace(other=frame.effects.other | frame.effects.arguments)
    guard.frames.append(frame)
    return frame


def check_result(machine: Machine, plan: Plan, frame: Frame, arguments: list[Datum], result: Datum) -> None:
    for index in plan.returned:
        for given, returned in zip(scalars(arguments[index]), scalars(result), strict=False):
            if isinstance(given, Fuzzy) or isinstance(returned, Fuzzy):
                if machine.is_source and given is not returned:
                    raise Undecided("a `returned` argument that is not known")
            elif given != returned and not (
                given.__class__ is Pointer is returned.__class__
                and given[:2] == machine.memory.resolve(returned)[:2]
            ):
                raise UndefinedBehaviour("a function does not return its `returned` argument")
    block = result.block if result.__class__ is Pointer else None
    if "noalias" in plan.result and block and not block.is_heap and not block.is_local:
        raise UndefinedBehaviour("a noalias result is not a new allocation")


def close_frame(machine: Machine, frame: Frame, result: Datum, fatal: tuple[str, ...]) -> None:
    """`fatal` are the attributes that say that an object is dead after this way of leaving."""
    memory = machine.memory
    for grant in frame.grants:
        block, attributes = grant.pointer.block, grant.attributes
        if "captures" in attributes or "nocapture" in attributes or effects.ONLY_RETURNED in attributes:
            _check_capture(machine, frame, grant, result)
        if block is None:
            continue
        for offset in grant.uninitialised if len(fatal) == 1 else ():
            if not block.start <= offset < block.size:
                raise UndefinedBehaviour("an initializes range is out of bounds")
            if machine.is_source:
                block.use(offset, offset + 1)
            memory.write(block, offset, 1, uninitialised(1))
        if length := attributes.get("dead_on_return"):
            _spoil(machine, grant.pointer, int(str(length)))
        elif not attributes.keys().isdisjoint(fatal):
            if not machine.depth:
                memory.dead.add(block)
            elif machine.is_source and block.is_local:
                memory.write(block, 0, block.size, poisoned(block.size))
            elif machine.is_source:
                machine.doubts["an argument that is dead after a call"] = None


def _spoil(machine: Machine, pointer: Pointer, length: int) -> None:
    """From LLVM 23 on, `dead_on_return` may be about only so many bytes."""
    block, offset, _ = pointer
    if block and block.start <= offset < block.size and (machine.is_source or not machine.depth):
        length = min(length, block.size - offset)
        machine.memory.write(block, offset, length, poisoned(length))


def _check_capture(machine: Machine, frame: Frame, grant: Grant, result: Datum) -> None:
    memory, held = machine.memory, []
    if "read_provenance" not in effects.captures(grant.attributes, by_returning=True):
        held = [x for x in scalars(result) if x.__class__ is Pointer]
    if "read_provenance" not in effects.captures(grant.attributes):
        held += [
            x
            for each in memory.written
            if _outlasts(each, frame) and each not in memory.dead
            for x in memory.pointers_in(each, or_null=True)
        ]
    if any(grant in pointer.via for pointer in held) and (grant.pointer.block or machine.is_source):
        raise UndefinedBehaviour("a pointer is captured against a promise")


def _outlasts(block: Block, frame: Frame) -> bool:
    return block.birth <= frame.births and (block.outlives_call or block.is_local)
