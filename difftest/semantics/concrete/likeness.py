"""Whether a value, some bytes or an object of the target's run is one that the source's allows."""

from __future__ import annotations

from typing import Final

from difftest.semantics.concrete.bytewise import Bytes, poisoned, uninitialised, unset
from difftest.semantics.concrete.display import show
from difftest.semantics.concrete.events import Difference, Event, Symptom
from difftest.semantics.concrete.memory import Memory, Snapshot
from difftest.semantics.concrete.shapes import Shape
from difftest.semantics.concrete.values import (
    POISON,
    Block,
    Datum,
    Fuzzy,
    Pointer,
    Settled,
    Undecided,
    Unmodelled,
    masks,
    rules_out,
)

_UNMATCHED: Final = "a local escapes in a way that the referee cannot match"


class Likeness:
    def __init__(self, source: Memory, target: Memory, is_strict: bool) -> None:
        """If `is_strict`, the target may store only where the source does."""
        self.is_return = False
        self._source, self._target, self._is_strict = source, target, is_strict
        self._twins: dict[Block, Block] = {}
        """The target's local for each of the source's that has escaped."""
        self._loans: list[Block] = []
        """Those of them that are twins for one call only."""

    def twin(self, block: Block) -> Block:
        if block.is_local and block not in self._twins:
            raise Undecided(_UNMATCHED)
        return self._twins.get(block, block)

    def end_loans(self) -> None:
        while self._loans:
            del self._twins[self._loans.pop()]

    def lend(
        self, wanted: Datum, actual: Datum, event: Event, place: str, stand_ins: dict[Block, Pointer]
    ) -> bool:
        """A callee that ignores an address may be given another object. True if that is compared here."""
        if wanted.__class__ is not Pointer or actual.__class__ is not Pointer:
            return False
        (block, offset, _), (other, start, _) = wanted, self._target.resolve(actual)
        if block is None or other is None or block is other or block in self._twins:
            return False
        if block.is_local and other.is_local and (block.size, offset) == (other.size, start):
            self._twins[block] = other
            self._loans.append(block)
            return False
        if block.outlives_call and other.outlives_call:
            return False
        size, is_written = block.size - offset, any(each.block is block for each in event.writes)
        if is_written:
            stand_ins[block] = self._target.resolve(actual)
        if (
            block.used
            or block.outlives_call
            or (offset and is_written)
            or not 0 <= size <= other.size - start
            or offset < 0
        ):
            raise Undecided(_UNMATCHED)
        if block in event.view:
            data = self._resolved(self._source, block, event.view[block], offset, size)
            self.check_bytes(size, data, self._target.read(other, start, size), f"what {place} points to")
        return True

    def compare(self, shape: Shape, wanted: Datum, actual: Datum) -> Symptom | None:
        if actual.__class__ is int and (wanted.__class__ is int or wanted is POISON):
            return None if wanted is POISON or wanted == actual else Symptom.VALUE
        if wanted.__class__ is list:
            if actual.__class__ is not list or len(actual) != len(wanted):
                raise Unmodelled("a call changed its signature")
            shapes = [shape.lane] * shape.count if shape.is_vector else [part for _, part in shape.members]
            return next(filter(None, map(self.compare, shapes, wanted, actual)), None)
        if actual.__class__ is list:
            raise Unmodelled("a call changed its signature")
        if wanted.__class__ is Pointer:
            if actual.__class__ is Pointer:
                return None if self._is_same_place(shape, wanted, actual) else Symptom.VALUE
            wanted = self._source.address(wanted, shape)
        if actual.__class__ is Pointer:
            actual = self._target.address(actual, shape)
        if wanted.__class__ is Settled and isinstance(actual, Fuzzy) and not actual.poison:
            return Symptom.UNDEF
        bits, undef, _ = found = masks(actual)
        symptom = _compare_bits(masks(wanted), found)[0]
        if symptom or wanted.__class__ is int or not wanted.among:
            return symptom
        if any(rules_out(wanted, bits | undef & pick) for pick in (0, -1, shape.mask >> 1, 1)):
            return Symptom.UNDEF if undef else Symptom.VALUE
        return None

    def _is_same_place(self, shape: Shape, wanted: Pointer, actual: Pointer) -> bool:
        actual = self._target.resolve(actual)
        block, twin = wanted.block, actual.block
        if block is None or not block.is_local:
            if self._target.address(actual, shape) == self._source.address(wanted, shape):
                return True
            return bool(block and block.is_mergeable) and self._is_equal_constant(wanted, actual)
        if self.is_return and (not block.is_heap or block in self._source.dead):
            return True  # It dangles.
        if twin is None and self._is_strict and not actual.offset and 0 <= wanted.offset <= block.size:
            return False
        if block.is_heap and twin and twin.name.startswith("*%"):  # A new object is not the caller's.
            return False
        if twin is None or not twin.is_local or twin.size != block.size:
            raise Undecided(_UNMATCHED)
        if self._twins.setdefault(block, twin) is not twin:
            if self._is_strict and block not in self._loans:
                return False
            raise Undecided(_UNMATCHED)
        return wanted.offset == actual.offset

    def _is_equal_constant(self, wanted: Pointer, actual: Pointer) -> bool:
        (block, offset, _), (other, start, _) = wanted, actual
        assert block is not None
        size = block.size - offset
        if not self._is_strict or (other and other.is_constant and (size <= 0 or min(offset, start) < 0)):
            raise Undecided("pointers to constants that may be merged")
        if other is None or not other.is_constant or other.size - start < size:
            return False
        ours, theirs = self._source.read(block, offset, size), self._target.read(other, start, size)
        if ours[3]:
            raise Undecided("pointers to constants that may be merged")
        return not _compare_bits(ours[:3], theirs[:3])[0]

    @staticmethod
    def _resolved(memory: Memory, block: Block, state: Snapshot, offset: int, size: int) -> Bytes:
        data = memory.get(
            state.pages, block.page, offset, size, uninitialised if state.epoch is None else unset
        )
        if data[1] & data[2]:
            return memory.overlay(data, memory.supplied(block, state.epoch or "", offset, size), size)
        return data

    def check_object(self, block: Block, wanted: Snapshot, event: Event) -> None:
        twin, target, page = self.twin(block), self._target, block.page
        actual, is_dead = Snapshot(target.written.get(twin, {}), target.epoch(twin)), twin in target.dead
        if (wanted == actual and not is_dead) or block.size == block.start:
            return
        place = f"{block.name} at the {event.name}"
        if is_dead and not twin.is_local:
            raise Difference(Symptom.POISON, place, "alive", "dead")
        numbers = wanted.pages.keys() | actual.pages.keys()
        for number in sorted(numbers | {0} if is_dead or wanted.epoch != actual.epoch else numbers):
            ours = wanted.pages.get(number) or (uninitialised if wanted.epoch is None else unset)(page)
            theirs = actual.pages.get(number) or (uninitialised if actual.epoch is None else unset)(page)
            if is_dead:
                theirs = poisoned(page)
            elif ours == theirs and wanted.epoch == actual.epoch:
                continue
            our_gaps, their_gaps = ours[1] & ours[2], theirs[1] & theirs[2]
            added = our_gaps & ~their_gaps
            if gaps := our_gaps ^ their_gaps if wanted.epoch == actual.epoch else our_gaps | their_gaps:
                at, size = target.span(gaps, page) if self._is_strict else (0, page)
                size = min(size, block.size - number * page - at)
                if size > 0:
                    ours = target.splice(
                        ours,
                        page,
                        at,
                        size,
                        self._resolved(self._source, block, wanted, number * page + at, size),
                    )
                if size > 0 and not is_dead:
                    theirs = target.splice(
                        theirs, page, at, size, self._resolved(target, twin, actual, number * page + at, size)
                    )
            self.check_bytes(page, ours, theirs, place, number * page)
            if added and self._is_strict and event.is_return and wanted.epoch == "" and not block.is_writable:
                where = f"the bytes from {number * page + target.span(added, page)[0]} of {place}"
                raise Difference(
                    Symptom.ACCESSES,
                    where,
                    "not stored to",
                    "stored to, though they may be read-only or in another thread's use",
                )

    def check_bytes(self, length: int, wanted: Bytes, actual: Bytes, place: str, base: int = 0) -> None:
        """`base` is where these bytes are in `place`."""
        memory, shape = self._target, self._target.world.shapes.pointer
        for offset, (size, pointer) in wanted[3].items():
            if offset + size > length:  # It goes on in the next page.
                continue
            if (
                isinstance(pointer, Pointer)
                and pointer.block
                and (pointer.block.is_local or pointer.block.is_mergeable)
            ):
                bits, undef, poison, marks = memory.slice(actual, length, offset, size)
                held = marks.get(0, (size, None))[1]
                held = held if isinstance(held, Pointer) else Pointer(None, bits)
                if undef or poison:
                    continue
                if not self._is_same_place(shape, pointer, held):
                    where = f"byte {base + offset} of {place}"
                    raise Difference(Symptom.VALUE, where, show(shape, pointer), show(shape, held))
                wanted = memory.splice(wanted, length, offset, size, uninitialised(size))
        symptom, wrong = _compare_bits(wanted[:3], actual[:3])
        if symptom:
            offset = memory.span(wrong, length)[0]
            before, after = (
                memory.show(data, length, offset, min(8, length - offset)) for data in (wanted, actual)
            )
            while before.endswith(" ..") and after.endswith(" .."):
                before, after = before[:-3], after[:-3]
            raise Difference(symptom, f"the bytes from {base + offset} of {place}", before, after)


def _compare_bits(wanted: tuple[int, int, int], actual: tuple[int, int, int]) -> tuple[Symptom | None, int]:
    """What is wrong, and in which bits. Poison allows anything, and undef anything but poison."""
    bits, undef, poison = wanted
    if wrong := (bits ^ actual[0]) & ~(undef | poison | actual[1] | actual[2]):
        return Symptom.VALUE, wrong
    if wrong := actual[1] & ~(undef | poison):
        return Symptom.UNDEF, wrong
    wrong = actual[2] & ~poison
    return Symptom.POISON if wrong else None, wrong
