"""Holding a run to the promises that its functions and accesses make about memory.

A pointer parameter with such a promise gets a `Grant`, which the pointer and all that is derived from it
carry. A pointer made from an integer could be based on anything: in the source it breaks every promise that
it might break, and in the target none.
"""

from __future__ import annotations

import operator
from dataclasses import dataclass, field
from typing import Any, Final

from difftest.ir.attributes import Attributes
from difftest.ir.instructions import Instruction, MemoryAccess
from difftest.ir.metadata import MDNode, ValueAsMetadata
from difftest.ir.module import Function
from difftest.semantics.concrete import aliasing, effects
from difftest.semantics.concrete.aliasing import Ledger, Scopes
from difftest.semantics.concrete.bytewise import Bytes
from difftest.semantics.concrete.effects import ANY, READ, WRITE, Effects
from difftest.semantics.concrete.memory import Memory
from difftest.semantics.concrete.values import WILD, Block, Pointer, Undecided, UndefinedBehaviour

_ALIAS_METADATA: Final = frozenset(("alias.scope", "noalias", "tbaa", "tbaa.struct", "invariant.load"))


@dataclass(slots=True, eq=False)
class Frame:
    """One call of a definition. `attributes` are those of the call and of the function together."""

    function: Function
    attributes: Attributes
    effects: Effects
    births: int
    """Locals born later are its own."""
    tail_caller: Frame | None
    """The frame whose stack it may not touch."""
    is_outermost: bool
    grants: list[Grant] = field(default_factory=list)
    scopes: Ledger = field(default_factory=Ledger)
    stored: set[tuple[Block, int]] = field(default_factory=set)
    """Where it has written, if it may write somewhere that it may not read."""
    permitted: dict[tuple[Block, object], int] = field(default_factory=dict)
    """How each object may be accessed, by what the pointer is based on."""

    def stacks(self, block: Block) -> bool:
        """Whether it is on this call's stack, and not on that of a caller."""
        return block.is_local and not block.is_heap and (self.is_outermost or block.birth > self.births)


@dataclass(slots=True, eq=False)
class Grant:
    pointer: Pointer
    attributes: Attributes
    allowed: int
    uninitialised: set[int]
    """The offsets that `initializes` has yet to make good."""
    accesses: Ledger | None
    """For `noalias`."""


class Guard:
    def __init__(self, memory: Memory) -> None:
        self.frames: list[Frame] = []
        self.exposed: dict[Block, None] = {}
        """Objects whose address has become an integer."""
        self.last_compared: tuple[Pointer, Pointer] | None = None
        """Pointers into two objects, which may be meant as the ends of one."""
        self.invariant: dict[Block, None] = {}
        self.frozen: list[tuple[Pointer, int]] = []
        """From `llvm.invariant.start`: where, and how many bytes."""
        self._groups: dict[tuple[object, ...], object] = {}
        self.unsteady: set[Block] = set()
        """Objects in which a volatile or atomic load has found what the run did not leave there."""
        self.has_stored = False
        """Since the last fence."""
        self._memory = memory
        self._is_source = memory.is_source
        self._types = Ledger()

    def promises(self, name: str) -> bool:
        """Whether any running function has this attribute."""
        return any(name in frame.attributes for frame in self.frames)

    @property
    def effects(self) -> Effects:
        """What all the running functions allow."""
        allowed = effects.UNLIMITED
        for frame in self.frames:
            allowed = Effects(*map(operator.and_, allowed, frame.effects))
        return allowed

    @property
    def has_shared_noalias(self) -> bool:
        """Whether some `noalias` parameter points to an object that others can reach."""
        blocks = (x.pointer.block for frame in self.frames for x in frame.grants if x.accesses is not None)
        return any(block and not block.is_private for block in blocks)

    def permits(self, pointer: Pointer) -> int:
        """How it may be accessed."""
        allowed = ANY
        for frame in self.frames:
            allowed &= self._permits(frame, pointer)
        return allowed

    def grants_of(self, pointer: Pointer) -> list[Grant]:
        return [grant for frame in self.frames for grant in frame.grants if grant in pointer.via]

    def _permits(self, frame: Frame, pointer: Pointer) -> int:
        block, _, via = pointer
        if block is None or block.birth > frame.births:
            return ANY
        if frame.tail_caller and frame.tail_caller.stacks(block):
            return 0
        limits = frame.effects
        based = [grant for grant in frame.grants if grant in via]
        allowed = limits.arguments if based else limits.other
        if WILD in via:
            based = [grant for grant in frame.grants if grant.pointer.block is block]
            allowed = limits.other & (limits.arguments if based else ANY)
            if not self._is_source:
                return ANY
        for grant in based:
            allowed &= grant.allowed
        is_copy = any("byval" in grant.attributes for grant in based) and not self._is_source
        return (
            ANY
            if is_copy and all(grant.allowed == ANY for grant in based)
            else allowed | READ * block.is_constant
        )

    def check(
        self,
        pointer: Pointer,
        size: int,
        kind: int,
        instruction: Instruction | None,
        plans: dict[object, Any],
    ) -> bool:
        """Before an access. Returns False for a read that is to give poison."""
        block, offset, via = pointer
        assert block is not None
        if not size:
            return True
        if size > 256:
            self._memory.spend(size >> 4)
        if WILD in via and self._is_source and block.is_private and block not in self.exposed:
            raise UndefinedBehaviour("an access through an integer to an object whose address is not known")
        is_sound = True
        self.has_stored |= kind == WRITE and not block.is_private
        for frame in self.frames:
            if frame.grants or frame.effects is not effects.UNLIMITED or frame.tail_caller:
                is_sound &= self._check_frame(frame, pointer, block, size, kind, instruction)
        if kind == WRITE and block in self.invariant:
            self._check_types(block, offset, size, None, True)
            if any(
                at.block is block and at.offset - size < offset < at.offset + length
                for at, length in self.frozen
            ):
                self._broken("llvm.invariant.start", kind)
        if instruction and instruction.metadata and not _ALIAS_METADATA.isdisjoint(instruction.metadata):
            if (key := (instruction, "aliasing")) not in plans:
                plans[key] = _read_metadata(instruction, plans.setdefault("types", {}))
            is_sound &= self._check_metadata(block, offset, size, kind, *plans[key])
        return is_sound

    def _broken(self, promise: str, kind: int) -> bool:
        """LLVM may speculate a load whatever it was promised, so in the target only its value is spoilt."""
        if kind == WRITE or self._is_source:
            raise UndefinedBehaviour(f"{'a write' if kind == WRITE else 'a read'} breaks {promise}")
        return False

    def _check_frame(
        self,
        frame: Frame,
        pointer: Pointer,
        block: Block,
        size: int,
        kind: int,
        instruction: Instruction | None,
    ) -> bool:
        _, offset, via = pointer
        allowed, is_sound = frame.permitted.get((block, via)), True
        if allowed is None:
            allowed = frame.permitted[block, via] = self._permits(frame, pointer)
        if allowed == WRITE:  # What it reads back of its own stores is not seen outside.
            places = {(block, at) for at in range(offset, offset + size)}
            frame.stored |= places if kind == WRITE else set()
            allowed |= READ * (places <= frame.stored)
        if not allowed & kind:
            is_stack = frame.tail_caller and frame.tail_caller.stacks(block)
            is_sound = self._broken("a tail call" if is_stack else "a limit on memory effects", kind)
        for grant in frame.grants:
            if grant.pointer.block is not block:
                if not (grant.accesses is None or grant.pointer.block or block.address or block.is_local):
                    raise Undecided("a noalias pointer to an object at null")
                continue
            is_based = grant in via
            is_unsure = WILD in via and not self._is_source
            if (
                grant.accesses is not None
                and not is_unsure
                and grant.accesses.clashes(block, offset, size, is_based, kind == WRITE, operator.ne)
            ):
                is_sound = self._broken("noalias", kind)
            if grant.uninitialised and (is_based or WILD in via):
                touched = grant.uninitialised.intersection(range(offset, offset + size))
                if (
                    touched
                    and kind == WRITE
                    and isinstance(instruction, MemoryAccess)
                    and not instruction.is_simple
                ):
                    self._broken("initializes", kind)
                if kind == WRITE and (is_based or is_unsure):
                    grant.uninitialised -= touched
                elif touched and kind == READ and not is_unsure:
                    is_sound &= not self._is_source and len(touched) < size
        return is_sound

    def _check_metadata(
        self,
        block: Block,
        offset: int,
        size: int,
        kind: int,
        scopes: Scopes | None,
        fields: list[tuple[int, int, Any]],
    ) -> bool:
        is_sound, writes = True, kind == WRITE
        if scopes and self.frames[-1].scopes.clashes(
            block, offset, size, scopes, writes, aliasing.are_scopes_apart
        ):
            is_sound = self._broken("an alias scope", kind)
        for start, length, type in fields:
            if start < size:
                is_sound &= self._check_types(
                    block, offset + start, min(length or size, size - start), type, writes
                )
        return is_sound

    def _check_types(self, block: Block, offset: int, size: int, type: Any, writes: bool) -> bool:
        """`type` is an `AccessType`, "invariant", or None for a write that has neither."""
        if type == "invariant":
            self.invariant[block] = None
            if self._memory.epoch(block) or not self._memory.is_untouched(block, offset, size):
                return self._broken("!invariant.load", READ)
        if self._types.clashes(block, offset, size, type, writes, _are_apart):
            return self._broken("!tbaa or !invariant.load", WRITE if writes else READ)
        return True

    def check_group(self, pointer: Pointer, size: int, data: Bytes, kind: int) -> bool:
        """Accesses with `!invariant.group` agree, until the pointer is laundered."""
        key = pointer.block, pointer.offset, size, *(tag for tag in pointer.via if isinstance(tag, int))
        return self._groups.setdefault(key, data[:3]) == data[:3] or self._broken("!invariant.group", kind)

    def declare_scope(self, node: Any) -> None:
        """What follows is a new instance of the scope, about which the accesses so far promised nothing."""
        scopes, ledger = aliasing.scopes_in(node), self.frames[-1].scopes
        self._memory.spend(len(ledger))
        for entries in ledger.values():
            for label, wrote in [
                key
                for key in entries
                if not (scopes.isdisjoint(key[0].inside) and scopes.isdisjoint(key[0].outside))
            ]:
                mask, rest = (
                    entries.pop((label, wrote)),
                    Scopes(label.inside - scopes, label.outside - scopes),
                )
                entries[rest, wrote] = entries.get((rest, wrote), 0) | mask

    def renew(self, block: Block) -> None:
        """A new lifetime may hold other types."""
        self.frozen = [each for each in self.frozen if each[0].block is not block]
        self._groups = {key: held for key, held in self._groups.items() if key[0] is not block}
        self._memory.spend(len(self._types) >> 3)
        for key in [key for key in self._types if key[0] is block]:
            del self._types[key]


def _are_apart(first: Any, second: Any) -> bool:
    if "invariant" in (first, second):
        return True
    return first is not second and bool(first and second) and aliasing.are_types_apart(first, second)


def _read_metadata(
    instruction: Instruction, known: dict[Any, Any]
) -> tuple[Scopes | None, list[tuple[int, int, Any]]]:
    """Its scopes; and the offset, size (0 for all) and type of each part of the access."""
    metadata = instruction.metadata
    scopes = Scopes(
        aliasing.scopes_in(metadata.get("alias.scope")), aliasing.scopes_in(metadata.get("noalias"))
    )
    tags: list[Any] = [(0, 0, metadata["tbaa"])] if "tbaa" in metadata else []
    if isinstance(layout := metadata.get("tbaa.struct"), MDNode):
        parts: list[Any] = [
            getattr(x.value, "value", 0) if isinstance(x, ValueAsMetadata) else x for x in layout.operands
        ]
        tags += [part for part in zip(parts[::3], parts[1::3], parts[2::3], strict=False) if part[2]]
    fields: list[tuple[int, int, Any]] = [
        (start, size, aliasing.access_type(tag, known)) for start, size, tag in tags
    ]
    if "invariant.load" in metadata or any(type.is_constant for _, _, type in fields):
        fields.append((0, 0, "invariant"))
    return scopes if any(scopes) else None, fields
