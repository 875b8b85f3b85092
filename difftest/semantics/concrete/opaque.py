"""Callees as an intraprocedural referee sees them: all unknown, and cheap to run.

One looks at its arguments and at every byte that it could read, overwrites a few bytes wherever it may write,
and returns noise. It never unwinds. One that has no effect at all may be deleted or repeated, so its call is
not an event; nor is that of an intrinsic on numbers alone, which such a transformation leaves as it is.
"""

from __future__ import annotations

from hashlib import blake2b
from typing import Final

from difftest.ir.attributes import Attributes
from difftest.ir.calls import CallBase
from difftest.ir.spelling import to_bytes
from difftest.ir.types import I32, VOID, Type
from difftest.semantics.concrete import effects, intrinsics
from difftest.semantics.concrete.accesses import is_barred_by_tail
from difftest.semantics.concrete.effects import READ, WRITE
from difftest.semantics.concrete.events import Event, Stopped
from difftest.semantics.concrete.machine import Machine
from difftest.semantics.concrete.plans import Plan, copied_argument
from difftest.semantics.concrete.shapes import Shape
from difftest.semantics.concrete.values import NULL, Datum, Fuzzy, Pointer, Unmodelled, has_poison, scalars

_BYTES_WRITTEN: Final = 4
_BYTES_HASHED: Final = 8
_WIDEST_MARK: Final = 1024


def call(machine: Machine, instruction: CallBase, plan: Plan, arguments: list[Datum], name: str) -> Datum:
    if name[:6] == "@llvm.":
        if instruction.type is VOID or any(
            machine.shapes[x.type].lane.is_pointer for x in instruction.arguments
        ):
            raise Unmodelled(f"the intrinsic llvm.{intrinsics.family_of(instruction.callee_name)}")
        return _computed_result(machine, instruction, plan, arguments, name[1:])
    if plan.will_return and not plan.effects.writes and "noreturn" not in plan.function:
        return _computed_result(machine, instruction, plan, arguments, name)
    memory, shapes = machine.memory, machine.shapes
    values = [(shapes[instruction.operands[index].type], part) for index, part in enumerate(arguments)]
    event = Event(f"call to {name}", instruction, values, reads_all=bool(plan.effects.other & READ))
    for index in plan.pointers:
        _hand_over(machine, plan, event, index, arguments[index])
    if memory.captured and plan.effects.other & WRITE:
        event.writes += memory.captured.values()
    if event.writes:
        event.writes = [pointer for pointer in event.writes if _is_free_to_write(machine, pointer)]
    machine.observer.observe(event)
    for index, pointer in enumerate(event.writes):
        _scribble(machine, pointer, f"call {machine.observer.count} {index}")
    if "noreturn" in plan.function:
        raise Stopped
    if instruction.type is VOID:
        return None
    return _result(machine, shapes[instruction.type], plan, arguments, f"call {machine.observer.count}")


def _hand_over(machine: Machine, plan: Plan, event: Event, index: int, pointer: Datum) -> None:
    """Note what the callee may do with a pointer argument."""
    attributes, memory = plan.parameters[index], machine.memory
    if isinstance(type := attributes.get("byval"), Type):
        size = machine.shapes[type].size
        event.copies.append((size, copied_argument(machine, event.instruction, pointer, size)))
        event.values[index] = event.values[index][0], NULL
        return
    if not machine.is_source or pointer.__class__ is not Pointer:
        return
    block, offset, _ = pointer = memory.resolve(pointer)
    if block is None:
        return
    if is_barred_by_tail(machine, event.instruction, block):
        return  # The marker promises that the callee leaves the caller's locals alone.
    allowed = plan.effects.arguments & effects.keyword_limit(attributes)
    if allowed & READ:
        event.readable.append(block)
    if allowed & WRITE and not block.is_constant and 0 <= offset < block.size:
        event.writes.append(pointer)
        if "provenance" in effects.captures(attributes) and plan.effects.other == effects.ANY:
            memory.capture(pointer)


def _is_free_to_write(machine: Machine, pointer: Pointer) -> bool:
    """Overwriting a stored pointer would be legal, but would make the rest of the run undefined."""
    block, offset, _ = pointer
    if block is None or block in machine.memory.dead:
        return False
    start = max(offset - _WIDEST_MARK, 0)
    marks = machine.memory.read(block, start, min(offset + _WIDEST_MARK, block.size) - start)[3]
    return not any(-size < start + at - offset < _BYTES_WRITTEN for at, (size, _) in marks.items())


def _scribble(machine: Machine, pointer: Pointer, key: str) -> None:
    block, offset, _ = pointer
    memory = machine.memory
    if block is not None:
        size = min(_BYTES_WRITTEN, block.size - offset)
        memory.write(
            block,
            offset,
            size,
            memory.literal(machine.world.value(key, machine.shapes[I32], {}).to_bytes(4, "little")[:size]),
        )


def _result(machine: Machine, shape: Shape, plan: Plan, arguments: list[Datum], key: str) -> Datum:
    for attributes, argument in zip(plan.parameters, arguments, strict=True):
        if "returned" in attributes:
            return argument
    return machine.world.value(key, shape, plan.result)


def _computed_result(
    machine: Machine, instruction: CallBase, plan: Plan, arguments: list[Datum], name: str
) -> Datum:
    """A callee that writes nothing must give the same answer to the same question, whenever it is asked."""
    shape = machine.shapes[instruction.type]
    if instruction.type is VOID:
        return None
    if has_poison(arguments):
        return shape.poison()
    question = [
        _pointer_as_question(machine, plan, attributes, part) if part.__class__ is Pointer else part
        for attributes, argument in zip(plan.parameters, arguments, strict=True)
        for part in scalars(argument)
    ]
    if machine.is_source and any(isinstance(part, Fuzzy) for part in question):
        return shape.undef()
    question = [machine.pick(part) for part in question]
    digest = blake2b(to_bytes(" ".join([name, *map(hex, question)])), digest_size=6).hexdigest()
    return _result(machine, shape, plan, arguments, f"result {digest}")


def _pointer_as_question(machine: Machine, plan: Plan, attributes: Attributes, pointer: Pointer) -> Datum:
    """An address from outside stands for itself. A local has none that both runs share, but has contents."""
    block, offset, _ = machine.memory.resolve(pointer)
    if block is None or not (block.is_local or block.is_mergeable):
        return offset + (block.address if block else 0)
    may_read = plan.effects.arguments & effects.keyword_limit(attributes) & READ
    if may_read and 0 <= offset < block.size:
        bits, undef, poison, _ = machine.memory.read(block, offset, min(_BYTES_HASHED, block.size - offset))
        if not (undef or poison or block in machine.memory.dead):
            return bits
    return Fuzzy(0, 1)
