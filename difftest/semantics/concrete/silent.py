"""Unknown callees that LLVM may delete, merge or move: those that write nothing, or only through arguments.

Such a call is no event. The callee is a function of its *question*: its arguments and the few bytes that it
chooses to read. The target may not put a question that the source did not, unless the callee is speculatable.
"""

from __future__ import annotations

from hashlib import blake2b
from typing import Final

from difftest.ir.calls import CallBase, Invoke
from difftest.ir.instructions import Instruction
from difftest.ir.spelling import to_bytes
from difftest.ir.types import VOID, IntType
from difftest.semantics.concrete import effects
from difftest.semantics.concrete.accesses import deposit, fetch, is_barred_by_tail
from difftest.semantics.concrete.effects import ANY, READ, WRITE
from difftest.semantics.concrete.events import Difference, Event, Stopped, Symptom, Unwinding
from difftest.semantics.concrete.guard import Guard
from difftest.semantics.concrete.machine import Machine
from difftest.semantics.concrete.plans import Plan
from difftest.semantics.concrete.shapes import Shape
from difftest.semantics.concrete.values import (
    POISON,
    Datum,
    Fuzzy,
    Pointer,
    Settled,
    UndefinedBehaviour,
    has_poison,
    scalars,
)

FATE: Final = " ends so"
RETURNS: Final = "returns"
UNWINDS: Final = "unwinds"
NEVER: Final = "never returns"
_ANY_QUESTION: Final = "*"


def fates(guard: Guard, plan: Plan, site: Instruction | None) -> list[str]:
    """The ways in which an unknown callee may end, tamest first."""
    may_hang = not (plan.will_return or guard.promises("willreturn"))
    if not plan.effects.writes:  # To hang without an effect is to make no progress.
        may_hang &= "mustprogress" not in plan.function and not guard.promises("mustprogress")
    may_unwind = "nounwind" not in plan.function and "speculatable" not in plan.function
    may_unwind &= isinstance(site, Invoke) or (plan.effects.other == ANY and not guard.promises("nounwind"))
    if "noreturn" in plan.function:
        return [NEVER] + [UNWINDS] * (may_unwind and not plan.known_as and not guard.promises("willreturn"))
    if plan.known_as:
        return [RETURNS] + [NEVER] * plan.known_as.endswith(("exit", "abort", "fail"))
    return [RETURNS] + [UNWINDS] * may_unwind + [NEVER] * may_hang


def meet_fate(plan: Plan, fate: str) -> None:
    promise = {RETURNS: "noreturn", UNWINDS: "nounwind", NEVER: "willreturn"}[fate]
    if promise in plan.function:
        raise UndefinedBehaviour(f"a {promise} callee {fate}")
    if fate != RETURNS:
        raise Stopped if fate == NEVER else Unwinding


def reach(machine: Machine, site: Instruction | None, pointer: Pointer) -> int:
    """What its callers' promises let a callee do through a pointer."""
    guard, block = machine.guard, pointer.block
    assert guard is not None and block is not None
    if block in machine.memory.dead or is_barred_by_tail(machine, site, block):
        return 0
    allowed = guard.permits(pointer) & (READ if block.is_constant else ANY)
    for depth, frame in enumerate(guard.frames if machine.is_source else ()):
        for grant in frame.grants:
            if grant.pointer.block is block and (
                grant.uninitialised or (depth and grant.accesses is not None)
            ):
                return 0
    return allowed


def allowed_through(
    machine: Machine, site: Instruction | None, plan: Plan, index: int, pointer: Pointer
) -> int:
    return (
        plan.effects.arguments & effects.keyword_limit(plan.parameters[index]) & reach(machine, site, pointer)
    )


def result(machine: Machine, plan: Plan, arguments: list[Datum], key: str, shape: Shape) -> Datum:
    for attributes, argument in zip(plan.parameters, arguments, strict=False):
        if "returned" in attributes:
            return argument
    if shape.is_pointer and "noalias" not in plan.result:
        own = [n + 1 for n in plan.pointers if _may_be_returned(machine, plan, n, arguments[n], shape)]
        if chosen := machine.world.decide(f"{key} returns its argument", (0, *own), afresh=machine.is_source):
            if chosen not in own and not machine.is_source and arguments[chosen - 1].__class__ is Pointer:
                raise UndefinedBehaviour("a callee returns a pointer that it promised not to capture")
            return arguments[chosen - 1]
    return machine.world.value(key, shape, plan.result)


def _may_be_returned(machine: Machine, plan: Plan, index: int, pointer: Datum, shape: Shape) -> bool:
    attributes = plan.parameters[index]
    is_plain = pointer.__class__ is Pointer and "byval" not in attributes and shape is machine.shapes.pointer
    return (
        is_plain
        and not plan.known_as
        and effects.captures(attributes, by_returning=True) >= {"address", "provenance"}
    )


def call(
    machine: Machine, site: CallBase, plan: Plan, arguments: list[Datum], name: str, shape: Shape
) -> Datum:
    guard, world, questions = machine.guard, machine.world, machine.observer.questions
    assert guard is not None
    asked = [
        _as_question(machine, plan, index, part, name)
        for index, argument in enumerate(arguments)
        for part in scalars(argument)
    ]
    is_vague = any(part.__class__ is not int for part in asked)
    said = _ANY_QUESTION if is_vague else _digest(asked)
    if machine.is_source:
        questions.setdefault(name, set()).add(said)
    elif "speculatable" not in plan.function and questions.get(name, set()).isdisjoint((said, _ANY_QUESTION)):
        raise Difference(
            Symptom.CALLS,
            f"the calls to {name}",
            "none with these arguments",
            "one, which need not be defined",
            site,
        )
    asked += _what_it_reads(machine, site, plan, arguments, name)
    unknown = None
    if has_poison(asked):
        unknown = POISON
    elif machine.is_source and any(part.__class__ is not int for part in asked):
        unknown = Fuzzy(0, -1) if Fuzzy in map(type, asked) else Settled(0, -1)
    key = f"{name} on question {'unknown' if unknown else _digest(list(map(machine.pick, asked)))}"

    def answer(lane: Shape) -> Datum:
        return POISON if unknown is POISON else unknown.__class__(0, lane.mask)  # type: ignore[call-arg]

    for index in plan.pointers:
        if word := _touches(machine, site, plan, arguments, name, index, WRITE):
            value = (
                answer(word)
                if unknown
                else world.value(f"{key}, through argument {index + 1},", word, {"noundef": None})
            )
            deposit(machine, site, arguments[index], word, value)
        for low, high in _initialised(machine, plan, index, key):
            word, place = machine.shapes[IntType(8 * (high - low))], arguments[index]
            place = place._replace(offset=place.offset + low) if place.__class__ is Pointer else place
            named = f"{key}, at byte {low} of argument {index + 1},"
            value = answer(word) if unknown else world.value(named, word, {"noundef": None})
            deposit(machine, site, place, word, value)
    if unknown and machine.is_source:
        questions[name].add(_ANY_QUESTION)
    is_free = (
        machine.is_source
        and _ANY_QUESTION not in questions[name]
        and not plan.function.keys() & {'"vector-function-abi-variant"'}
    )
    fate = world.decide(key + FATE, fates(guard, plan, site), afresh=is_free)
    if fate == NEVER:
        machine.observer.observe(Event("call that never returns", site, [], reads_all=False))
    elif is_free and NEVER in fates(guard, plan, site):
        machine.last_stop = key + FATE
    meet_fate(plan, fate)
    if shape.type is VOID:
        return None
    return shape.build(answer) if unknown else result(machine, plan, arguments, key, shape)


def _initialised(machine: Machine, plan: Plan, index: int, key: str) -> list[list[int]]:
    """The ranges that the callee writes, by this call's word or by that of the source's."""
    ranges = [list(each) for each in effects.initialised_ranges(plan.parameters[index])]
    key += f" initialises argument {index + 1}"
    if ranges and machine.is_source:
        machine.world.insist(key, ranges)
    return ranges or machine.world.facts.get(key) or []


def _digest(numbers: list[int]) -> str:
    return blake2b(to_bytes(" ".join(map(hex, numbers))), digest_size=5).hexdigest()


def _as_question(machine: Machine, plan: Plan, index: int, part: Datum, name: str) -> Datum:
    """The callee ignores an address that it may not capture, or that the two runs do not share."""
    if part.__class__ is not Pointer:
        return part
    attributes = plan.parameters[index]
    key = f"{name} ignores the address in argument {index + 1}"
    if machine.is_source and key not in machine.world.facts:
        machine.world.insist(
            key, "address" not in effects.captures(attributes) or "byval" in attributes or None
        )
    if (
        not machine.world.decide(key, (False,), afresh=False)
        and machine.is_source
        and "address" not in effects.captures(attributes)
    ):
        raise UndefinedBehaviour("a callee looks at an address against a promise")
    block, offset, _ = machine.memory.resolve(part)
    if machine.world.facts[key] or (
        block and (block.is_local or block.is_mergeable or not block.outlives_call)
    ):
        return 0
    return offset + (block.address if block else 0)


def _touches(
    machine: Machine, site: CallBase, plan: Plan, arguments: list[Datum], name: str, index: int, kind: int
) -> Shape | None:
    """The word that the callee reads or writes through an argument, if any."""
    pointer, attributes = arguments[index], plan.parameters[index]
    if pointer.__class__ is not Pointer or not (pointer := machine.memory.resolve(pointer)).block:
        return None
    allowed = READ if "byval" in attributes else allowed_through(machine, site, plan, index, pointer)
    is_kept_clear = (
        plan.known_as
        or plan.has_alias_metadata
        or "speculatable" in plan.function
        or "initializes" in attributes
    )
    is_free = machine.is_source and not is_kept_clear and bool(allowed & kind)
    key = f"bytes that {name} {'reads' if kind == READ else 'writes'} through argument {index + 1}"
    size = machine.world.decide(key, (0, 1, 4), afresh=is_free)
    if size and not (is_free if machine.is_source else allowed & kind):
        raise UndefinedBehaviour("a callee accesses memory against a promise")
    return machine.shapes[IntType(8 * size)] if size else None


def _what_it_reads(
    machine: Machine, site: CallBase, plan: Plan, arguments: list[Datum], name: str
) -> list[Datum]:
    guard, world, read = machine.guard, machine.world, []
    assert guard is not None
    for index in plan.pointers:
        if word := _touches(machine, site, plan, arguments, name, index, READ):
            read.append(fetch(machine, site, arguments[index], word))
    limits = guard.effects
    is_free = machine.is_source and not (
        plan.known_as or plan.has_alias_metadata or "speculatable" in plan.function
    )
    may_read = bool(plan.effects.other & limits.other & READ)
    public = [x.name for x in world.blocks.values() if not (x.is_private or x.is_constant) and x.size]
    if chosen := world.decide(f"{name} reads the first byte of", ("", *public), afresh=is_free and may_read):
        if not may_read or (machine.is_source and not is_free):
            raise UndefinedBehaviour("a callee reads memory against a promise")
        read.append(fetch(machine, site, Pointer(world.blocks[chosen], 0), machine.shapes[IntType(8)]))
    may_read = bool(plan.effects.inaccessible & limits.inaccessible & READ)
    if world.decide(f"{name} depends on earlier calls", (False, True), afresh=is_free and may_read):
        if not may_read:
            raise UndefinedBehaviour("a callee reads hidden state against a promise")
        read.append(
            sum(
                "write hidden state" in event.powers
                for event in machine.observer.script[: machine.observer.count]
            )
        )
    return read
