"""Intrinsics that the referee does not carry out. It takes each for some function, of which it knows nothing.

Two runs that agree then agree whichever function that is. Two that differ may not, so no difference is
trusted. One that can write, stop or see other threads is an event, as an unknown callee is. Any other is a
function of its *question*: its operands and all the memory that it may read.
"""

from __future__ import annotations

from collections.abc import Iterator
from hashlib import blake2b
from typing import Any, Final

from difftest.ir.calls import CallBase
from difftest.ir.metadata import MetadataAsValue
from difftest.ir.printer import ValuePrinter
from difftest.ir.spelling import to_bytes
from difftest.ir.types import VOID
from difftest.semantics import wiring
from difftest.semantics.concrete import arm, callees, silent
from difftest.semantics.concrete.effects import READ
from difftest.semantics.concrete.events import Difference, Event, Symptom
from difftest.semantics.concrete.intrinsics import family_of
from difftest.semantics.concrete.machine import Machine
from difftest.semantics.concrete.operations import integer_lane
from difftest.semantics.concrete.plans import Plan
from difftest.semantics.concrete.shapes import Shape
from difftest.semantics.concrete.values import POISON, Block, Datum, Pointer, Unmodelled, masks, scalars

_OPENLY_BUNDLED: Final = "convergencectrl"


def call(machine: Machine, site: CallBase, plan: Plan, arguments: list[Datum]) -> Datum:
    family, shape = family_of(site.callee_name), machine.shapes[site.type]
    if any(tag != _OPENLY_BUNDLED for tag, _ in site.bundle_sizes):
        raise Unmodelled(f"the intrinsic llvm.{family}")
    machine.doubts[f"the intrinsic llvm.{family}"] = None
    if result := arm.without_lanes(family, machine, site, arguments):
        return result[0]
    if (site, "wires") not in machine.program.plans:
        machine.program.plans[site, "wires"] = wiring.wires(family, site)
    wires, name = machine.program.plans[site, "wires"], " ".join([plan.name, *_metadata(site)])
    is_quiet = plan.will_return and "nounwind" in plan.function and not plan.effects.writes
    if not is_quiet or ("convergent" in plan.function and not wires):
        return callees.call(machine, site, plan, arguments, name)
    if "convergent" in plan.function:
        machine.observer.observe(Event(f"call to @llvm.{family}", site, [], reads_all=False))
    seen = _memory_seen(machine, site, plan, arguments)
    if not wires:
        plainest, arguments = arm.with_all_lanes(family, site, arguments)
        name = name.replace(site.callee_name, plainest)
        return _answer(machine, site, plan, f"{name}{seen}", list(scalars(arguments)), shape)

    def lane(wire: wiring.Wire) -> Datum:
        if isinstance(wire, wiring.Part):
            return _answer(
                machine, site, plan, f"{wire.name}{seen}", list(map(lane, wire.inputs)), shape.lane
            )
        if not isinstance(wire, wiring.Tap):
            return POISON if wire is None else wire
        given, found = machine.shapes[site.operands[wire.operand].type], arguments[wire.operand]
        found = found[wire.lane] if given.is_vector else found
        return integer_lane(machine, "add", frozenset(), given, found, wire.plus) if wire.plus else found

    return list(map(lane, wires)) if shape.is_vector else lane(wires[0])


def _metadata(site: CallBase) -> Iterator[str]:
    for operand in site.arguments:
        if isinstance(operand, MetadataAsValue):
            printer = ValuePrinter()
            yield from (printer.metadata(operand.metadata), *printer.node_definitions())


def _digest(*things: object) -> str:
    return blake2b(to_bytes(repr(things)), digest_size=6).hexdigest()


def _memory_seen(machine: Machine, site: CallBase, plan: Plan, arguments: list[Datum]) -> str:
    """Equal for two calls only if they can read the same."""
    memory, guard = machine.memory, machine.guard
    assert guard is not None
    if not any(plan.effects):
        return ""
    pointers = [memory.resolve(x) for x in scalars(arguments) if x.__class__ is Pointer]
    blocks = [x.block for x in pointers if x.block and silent.reach(machine, site, x) & READ]
    reads_others = plan.effects.other & guard.effects.other & READ
    if reads_others:
        shared = (block for block in memory.written if not block.is_private)
        blocks += [*sorted(shared, key=lambda block: block.name), *memory.captured]

    def contents(block: Block) -> object:
        pages, epoch = memory.snapshot(block)
        memory.spend(len(pages) * block.page >> 6)
        return epoch, block in memory.dead, sorted((n, *map(hex, page[:3])) for n, page in pages.items())

    hidden = plan.effects.inaccessible & guard.effects.inaccessible & READ
    history = machine.observer.count if reads_others or hidden else None
    return f" in state {_digest(history, reads_others, hidden, *map(contents, blocks))}"


def _answer(
    machine: Machine, site: CallBase, plan: Plan, name: str, given: list[Datum], shape: Shape
) -> Datum:
    """Where the source's question has undef or poison, the target may put any that fills those in."""
    asked, question = machine.observer.foreign, tuple(_spelt(machine, part, given) for part in given)
    if machine.is_source:
        asked.setdefault(name, {})[question] = None
    elif question not in asked.get(name, ()):
        machine.memory.spend(len(asked.get(name, ())))
        vaguer = next((x for x in asked.get(name, ()) if all(map(_allows, x, question))), None)
        if vaguer is None and "speculatable" not in plan.function:
            raise Difference(Symptom.CALLS, f"the calls to {plan.name}", "none like this", "one", site)
        question = vaguer or question
    if shape.type is VOID:
        return None
    return machine.world.value(f"{name} on question {_digest(question)}", shape, plan.result)


def _spelt(machine: Machine, part: Datum, given: list[Datum]) -> tuple[Any, int, int]:
    """Its bits, undef and poison. A local has no address that both runs share, so it goes by its position."""
    if part.__class__ is not Pointer:
        return masks(part)
    block, offset, _ = machine.memory.resolve(part)
    if block and block.is_local:
        return (
            (next((n for n, x in enumerate(given) if getattr(x, "block", None) is block), None), offset),
            0,
            0,
        )
    return offset + (block.address if block else 0), 0, 0


def _allows(wanted: tuple[Any, int, int], actual: tuple[Any, int, int]) -> bool:
    (bits, undef, poison), (other, other_undef, other_poison) = wanted, actual
    if poison or wanted == actual:
        return True
    are_numbers = isinstance(bits, int) and isinstance(other, int)
    return are_numbers and not other_poison and not (bits ^ other | other_undef) & ~undef
