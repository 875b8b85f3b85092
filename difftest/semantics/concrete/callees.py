"""Unknown callees, which are as hostile as their attributes, and those of their callers, allow.

A call is an event. The callee sees its arguments and all memory that it may read, may overwrite any object
that it may write, and then returns, unwinds or never returns. The source's run decides what it does, and the
target's call must allow all that the source's did. Calls that LLVM is free to move are in `silent`.
"""

from __future__ import annotations

from difftest.ir.calls import CallBase
from difftest.ir.types import VOID, Type
from difftest.semantics.concrete import effects, library, silent, variants
from difftest.semantics.concrete.accesses import write
from difftest.semantics.concrete.bytewise import poisoned
from difftest.semantics.concrete.effects import ANY, READ, WRITE
from difftest.semantics.concrete.events import Event
from difftest.semantics.concrete.guard import Guard
from difftest.semantics.concrete.machine import Machine
from difftest.semantics.concrete.plans import Plan, copied_argument
from difftest.semantics.concrete.pointers import locate
from difftest.semantics.concrete.values import NULL, Datum, Pointer

_VERBS = {READ: "read", WRITE: "write"}
_LATEST_STOP = 80
"""A run that never ends is cut off at about this event."""


def call(machine: Machine, instruction: CallBase, plan: Plan, arguments: list[Datum], name: str) -> Datum:
    observer, guard, title = machine.observer, machine.guard, f"call to {name}"
    assert guard is not None
    if plan.known_as and (name[1:] not in library.OUTPUT or instruction.use_count):
        machine.doubts[plan.known_as] = None
    is_silent = plan.is_silent or variants.has_any(plan.function)
    if not machine.is_source and observer.expects(title) != (name in observer.questions):
        is_silent = name in observer.questions  # The callee is the same, whatever this call says of it.
    if is_silent:
        return silent.call(machine, instruction, plan, arguments, name, machine.shapes[instruction.type])
    if variants.has_any(plan.function):
        machine.doubts["a vector variant that only the target knows of"] = None
    key = f"call {observer.count + 1} to {name}"
    values = [
        (machine.shapes[x.type], value) for x, value in zip(instruction.operands, arguments, strict=False)
    ]
    event = Event(title, instruction, values)
    certain = _empower(machine, guard, plan, event)
    if machine.is_source:
        _decide(machine, guard, plan, event, key, certain)
    observer.observe(event)
    if event.writes_all:
        machine.memory.overwrite_public(key)
    for index, (block, _, _) in enumerate(event.writes):
        epoch, memory = f"{key} ({index + 1})", machine.memory
        if block and (place := event.stand_ins.get(block)):
            write(machine, instruction, place, block.size, memory.supplied(block, epoch, 0, block.size))
        elif block:
            memory.overwrite(block, epoch)
    silent.meet_fate(plan, event.fate)
    return (
        None
        if instruction.type is VOID
        else silent.result(machine, plan, arguments, key, machine.shapes[instruction.type])
    )


def _empower(machine: Machine, guard: Guard, plan: Plan, event: Event) -> list[Pointer]:
    """Note all that the callee may do. Returns where it must write."""
    limits, is_source, memory = guard.effects, machine.is_source, machine.memory
    other, hidden = plan.effects.other & limits.other, plan.effects.inaccessible & limits.inaccessible
    cap = ANY
    if is_source:  # Short of working out what these promises leave to the callee, it keeps clear of them.
        if plan.known_as:
            cap, other, hidden = READ * (event.name.partition("@")[2] in library.OUTPUT), 0, 0
        cap &= 0 if plan.has_alias_metadata else READ if guard.invariant else ANY
        other &= 0 if guard.has_shared_noalias else cap
    powers = {
        f"{verb} {where}"
        for where, allowed in (("other memory", other), ("hidden state", hidden))
        for kind, verb in _VERBS.items()
        if allowed & kind
    }
    for promise, power in (("nofree", "free memory"), ("nosync", "synchronise")):
        if other & WRITE and promise not in plan.function and not guard.promises(promise):
            powers.add(power)
    certain, borrowed = [], set()
    for index in plan.pointers:
        attributes, (shape, pointer) = plan.parameters[index], event.values[index]
        if isinstance(type := attributes.get("byval"), Type):
            size = machine.shapes[type].size
            event.copies.append((size, copied_argument(machine, event.instruction, pointer, size)))
            event.values[index] = shape, NULL
            continue
        if not effects.captures(attributes, by_returning=True) | effects.captures(attributes):
            borrowed.add(index)
        elif pointer.__class__ is Pointer and not plan.known_as:
            machine.note_capture(pointer)
        if pointer.__class__ is not Pointer or not (pointer := memory.resolve(pointer)).block:
            continue
        block, allowed = (
            pointer.block,
            silent.allowed_through(machine, event.instruction, plan, index, pointer) & cap,
        )
        for low, high in effects.initialised_ranges(attributes):
            place = locate(
                machine, pointer._replace(offset=pointer.offset + low), high - low, 1, "initializes"
            )
            write(machine, event.instruction, place, high - low, poisoned(high - low))  # type: ignore[arg-type]
            certain.append(pointer)
        powers |= {f"{verb} through argument {index + 1}" for kind, verb in _VERBS.items() if allowed & kind}
        event.readable += [block] * (allowed & READ)
        event.writes += [pointer] * bool(allowed & WRITE)
        if (
            other == ANY
            and allowed & WRITE
            and all(
                "provenance" in effects.captures(x)
                for x in (attributes, *(grant.attributes for grant in guard.grants_of(pointer)))
            )
        ):
            powers.add(f"keep argument {index + 1}")
            if is_source and block.is_private:
                memory.capture(pointer)
    event.powers, event.borrowed = frozenset(powers), frozenset(borrowed)
    event.reads_all, event.writes_all = bool(other & READ), bool(other & WRITE)
    return certain


def _decide(
    machine: Machine, guard: Guard, plan: Plan, event: Event, key: str, certain: list[Pointer]
) -> None:
    memory, world = machine.memory, machine.world
    if event.reads_all and event.writes_all:
        for block in [*(x for x in memory.written if not x.is_private), *event.readable, *memory.captured]:
            for pointer in memory.pointers_in(block) if block not in memory.dead else ():
                if pointer.block and pointer.block.is_private and not guard.grants_of(pointer):
                    memory.capture(pointer)
    for block, pointer in list(memory.captured.items()):
        if block in memory.dead or silent.reach(machine, event.instruction, pointer) != ANY:
            del memory.captured[block]
    if event.writes_all:
        event.writes += memory.captured.values()
    if (event.writes or event.writes_all) and not world.decide(
        f"{key} overwrites all that it can", (False, True)
    ):
        event.writes, event.writes_all = [pointer for pointer in event.writes if pointer in certain], False
    event.writes = list({pointer.block: pointer for pointer in event.writes}.values())
    event.fate = world.decide(key + silent.FATE, silent.fates(guard, plan, event.instruction))
    if silent.NEVER in silent.fates(guard, plan, None) and machine.observer.count < _LATEST_STOP:
        machine.last_stop = key + silent.FATE
