"""Recording the source's events, and checking the target's against them as they happen."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from difftest.semantics.concrete.bytewise import NO_MARKS
from difftest.semantics.concrete.display import show
from difftest.semantics.concrete.events import Access, Difference, Event, Symptom
from difftest.semantics.concrete.likeness import Likeness
from difftest.semantics.concrete.machine import Machine
from difftest.semantics.concrete.memory import Snapshot
from difftest.semantics.concrete.values import Block, Pointer, UndefinedBehaviour, Unmodelled, scalars


class Recorder:
    """Observes the source."""

    def __init__(self, machine: Machine) -> None:
        self.memory = machine.memory
        self.globals = machine.program.globals
        self.events: list[Event] = []
        self.script = self.events
        self._follows_heap = machine.guard is not None
        self.accesses: list[Access] = []
        self.questions: dict[str, set[str]] = {}
        self.foreign: dict[str, dict[Any, None]] = {}
        self.count = 0

    def expects(self, name: str) -> bool:
        return True

    def close(self) -> None:
        """For a run that did not reach its end."""
        self.events.append(Event("undefined behaviour", None, []))

    def observe(self, event: Event) -> None:
        event.accesses, self.accesses = self.accesses, []
        memory = self.memory
        blocks = list(event.readable)
        if event.reads_all:
            blocks += _visible(memory.written, event)
            if event.is_return and self._follows_heap:
                returned = (part for _, value in event.values for part in scalars(value))
                blocks += [
                    x.block for x in returned if x.__class__ is Pointer and x.block and x.block.is_heap
                ]
            elif not event.is_return:
                blocks += memory.captured
        for block in blocks:  # In this order, a pointer to each local is compared before the local is.
            if block not in event.view and block not in memory.dead:
                event.view[block] = seen = memory.snapshot(block)
                memory.work += len(seen.pages)
                if event.reads_all:
                    held = (to.block for to in memory.pointers_in(block))
                    blocks += [each for each in held if each and (each.is_heap or not event.is_return)]
        memory.spend(len(memory.written) // 4 + len(blocks))
        self.events.append(event)
        self.count += 1


def _visible(blocks: Iterable[Block], event: Event) -> list[Block]:
    if event.is_return:
        return [block for block in blocks if block.outlives_call]
    return [block for block in blocks if not block.is_private]


class Checker:
    """Observes the target, and raises `Difference` at the first thing that the source did not allow."""

    def __init__(self, machine: Machine, source: Recorder) -> None:
        self.memory = machine.memory
        self.source = source
        self.questions, self.foreign, self.script = source.questions, source.foreign, source.events
        self.events: list[Event] = []
        self.accesses: list[Access] = []
        self.count = 0
        self._is_strict = machine.guard is not None
        self._likeness = Likeness(source.memory, machine.memory, self._is_strict)

    def expects(self, name: str) -> bool:
        return self.source.events[self.count].name == name

    def observe(self, event: Event) -> None:
        expected, likeness = self.source.events[self.count], self._likeness
        self.count += 1
        self.events.append(event)
        likeness.is_return = event.is_return
        try:
            if event.name != expected.name:
                self._check_kind(expected, event)
            if self.accesses or expected.accesses:
                self._check_accesses(expected.accesses, event)
            is_same = expected.values == event.values and not expected.copies
            compared = set() if is_same else self._check_values(expected, event)
            if lost := expected.powers and expected.powers - event.powers:
                raise UndefinedBehaviour(f"the {event.name} may {min(lost)}, against a promise")
            if expected.view or self.memory.written or self._is_strict:
                self._check_view(expected, compared)
            if event.is_return and self._is_strict:
                self._check_orderings()
        except Difference as difference:
            difference.instruction = difference.instruction or event.instruction
            raise
        event.fate, event.writes_all = expected.fate, expected.writes_all
        event.writes = expected.writes and [
            Pointer(block if block in event.stand_ins else likeness.twin(block), offset)
            for block, offset, _ in expected.writes
            if block
        ]
        if self._is_strict:
            likeness.end_loans()

    def _check_kind(self, expected: Event, event: Event) -> None:
        if expected.ordering and event.ordering and "fence" not in (expected.name, event.name):
            raise Unmodelled("one kind of atomic operation has become another")
        symptom = Symptom.ACCESSES if expected.ordering or event.ordering else Symptom.CALLS
        raise Difference(symptom, f"event {self.count}", expected.name, event.name)

    def _check_orderings(self) -> None:
        """Last of all, since a fence grows stronger with each that follows it directly."""
        for expected, event in zip(self.source.events, self.events, strict=False):
            if not expected.ordering <= event.ordering:
                before, after = (", ".join(sorted(each.ordering)) for each in (expected, event))
                raise Difference(
                    Symptom.ACCESSES, f"the ordering of the {event.name}", before, after, event.instruction
                )

    def _check_values(self, expected: Event, event: Event) -> set[Block]:
        """Returns the objects whose contents this has settled."""
        if self._is_strict and len(expected.values) != len(event.values):
            counts = (f"{len(each.values)} arguments" for each in (expected, event))
            raise Difference(Symptom.CALLS, f"the {event.name}", next(counts), next(counts))
        if len(expected.values) != len(event.values) or len(expected.copies) != len(event.copies):
            raise Unmodelled("a call changed its signature")
        likeness, compared = self._likeness, set()
        for index, ((shape, wanted), (other, actual)) in enumerate(
            zip(expected.values, event.values, strict=True)
        ):
            if shape is not other and (shape.bits, shape.count) != (other.bits, other.count):
                raise Unmodelled("a call changed its signature")
            if wanted == actual:
                continue
            place = "the value returned" if event.is_return else f"argument {index + 1} of the {event.name}"
            if index in expected.borrowed and likeness.lend(wanted, actual, expected, place, event.stand_ins):
                compared.add(wanted.block)
            elif symptom := likeness.compare(shape, wanted, actual):
                raise Difference(symptom, place, show(shape, wanted), show(shape, actual), operand=index)
        for (size, wanted), (other_size, actual) in zip(expected.copies, event.copies, strict=True):
            if size != other_size:
                raise Unmodelled("a call changed its signature")
            likeness.check_bytes(size, wanted, actual, f"a byval argument of the {event.name}")
        return compared

    def _check_view(self, expected: Event, compared: set[Block]) -> None:
        memory, view, likeness = self.memory, expected.view, self._likeness
        for block, wanted in view.items():
            if block not in compared:
                likeness.check_object(block, wanted, expected)
        if expected.reads_all:
            for block in _visible(
                [*memory.written, *memory.dead] if self._is_strict else memory.written, expected
            ):
                is_new = block.name[0] == "@" and block.name not in self.source.globals
                is_gone = block in self.source.memory.dead
                if not (block in view or is_new or is_gone):
                    likeness.check_object(block, Snapshot({}, memory.epoch(block)), expected)

    def _check_accesses(self, expected: list[Access], event: Event) -> None:
        """In order and one for one, but a volatile memory intrinsic may turn into any number of accesses."""
        actual, self.accesses = self.accesses, []
        is_loose = any(access.block is None for access in expected)
        matched = {0}  # How many of `expected` the accesses so far can account for.
        for access in actual:
            stay = {n for n in matched if n and expected[n - 1].block is None}
            matched = stay | {n + 1 for n in matched if n < len(expected) and _is_like(expected[n], access)}
        if len(expected) not in matched:
            before, after = (", ".join(map(_describe, each[:12])) or "none" for each in (expected, actual))
            raise Difference(Symptom.ACCESSES, f"the accesses before the {event.name}", before, after)
        for wanted, access in () if is_loose else zip(expected, actual, strict=True):
            if wanted.stored and access.stored:
                try:
                    stored = (*wanted.stored[:3], NO_MARKS)
                    self._likeness.check_bytes(access.size, stored, access.stored, f"a {access.kind}")
                except Difference as difference:
                    difference.instruction, difference.operand = access.instruction, 0
                    raise


def _is_like(wanted: Access, actual: Access) -> bool:
    if wanted.block is None:
        return True
    if (wanted.kind, wanted.size) != (actual.kind, actual.size):
        return False
    return wanted.block.is_local or (wanted.block, wanted.offset) == (actual.block, actual.offset)


def _describe(access: Access) -> str:
    place = f" at {access.block.name}+{access.offset}" if access.block and not access.block.is_local else ""
    return f"{access.kind} of {access.size} bytes{place}"
