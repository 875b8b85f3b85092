"""Phase 2: find which bytes of an alloca each instruction touches.

A *slice* is one use of the alloca with its range of bytes. It is *splittable* if the access could as well be
done in pieces, as a memcpy or an integer load can. The walk follows the address through GEPs, casts, phis
and selects, and gives up on the alloca as soon as the address goes somewhere it cannot follow.
"""

from dataclasses import dataclass, field

from difftest.ir.calls import CallBase
from difftest.ir.constants import ConstantInt, Undef
from difftest.ir.instructions import Alloca, GetElementPtr, Instruction, Phi, Select, Store
from difftest.ir.types import IntType, Type
from difftest.ir.values import Value
from difftest.models.sroa.aggregates import DERIVING_OPCODES
from difftest.models.sroa.analysis.effects import first_insertion_point, only_reads_operand
from difftest.models.sroa.analysis.intrinsics import LIFETIME_MARKERS, MEMSETS, TRANSFERS, intrinsic_of
from difftest.models.sroa.analysis.loads import Access
from difftest.models.sroa.analysis.pointers import constant_offset, has_zero_indices, is_zero
from difftest.models.sroa.state import State

_UNKNOWN_OFFSET = "it is accessed at an offset that is not a constant"
_UNKNOWN_SIZE = "it is accessed as a scalable vector of unknown length"


@dataclass(slots=True, eq=False)
class Slice:
    """`user` reaches the bytes from `begin` up to `end` through its operand `index`."""

    begin: int
    end: int
    user: Instruction
    index: int
    splittable: bool
    type: Type | None = None
    """What is moved, if the user is a load or a store."""

    def sort_key(self) -> tuple[int, bool, int]:
        return self.begin, self.splittable, -self.end


@dataclass(slots=True)
class Usage:
    slices: list[Slice] = field(default_factory=list)
    dead_users: dict[Instruction, None] = field(default_factory=dict)
    """Those that do nothing, or lie outside the alloca."""
    dead_operands: list[tuple[Instruction, int]] = field(default_factory=list)
    """Arms of phis and selects that are never taken, or lie outside the alloca."""
    assumptions: list[tuple[Instruction, int]] = field(default_factory=list)
    """Uses by `llvm.assume`, which are not worth keeping the alloca for."""
    reader: Instruction | None = None
    """Something that may read any of the bytes, but writes none."""


class Escape(Exception):
    """The alloca must stay as it is."""

    def __init__(self, culprit: Instruction, reason: str) -> None:
        self.culprit = culprit
        self.reason = reason


def is_volatile(user: Instruction) -> bool:
    """Of a load, a store, a memset or a memcpy."""
    return user.volatile if isinstance(user, Access) else not is_zero(user.operands[3])


def constant_length(call: Instruction) -> int | None:
    length = call.operands[2]
    return length.value if isinstance(length, ConstantInt) else None


def end_of(call: Instruction, index: int) -> int:
    """Which of a memory intrinsic's pointers a use counts as.

    LLVM mistakes one in an operand bundle for a memset's target or a copy's source, or else asserts.
    """
    return 0 if intrinsic_of(call) in MEMSETS else min(index, 1)


def find_slices(state: State, alloca: Alloca) -> Usage:
    """The slices come sorted. Raises Escape."""
    usage = _Walk(state, alloca).run()
    if usage.dead_users:
        usage.slices = [piece for piece in usage.slices if piece.user not in usage.dead_users]
    usage.slices.sort(key=Slice.sort_key)
    return usage


class _Walk:
    """Offsets are unsigned, so a negative one lies past the end. None is an unknown offset."""

    def __init__(self, state: State, alloca: Alloca) -> None:
        self.layout = state.layout
        self.vscale = state.vscale
        self.size = self.layout.alloc_size(alloca.allocated_type)
        self.modulus = 1 << self.layout.index_type(alloca.type).bits
        self.usage = Usage()
        self.pending: list[tuple[Instruction, int, int | None]] = []
        self.followed: set[Value] = set()
        self.transfer_ends: dict[Instruction, Slice] = {}
        self.misfits: list[CallBase] = []
        """Memory intrinsics with the slot in a bundle, where it could not take the place of an end."""
        self.choice_sizes: dict[Instruction, int] = {}
        self.only_values: dict[Instruction, Value | None] = {}
        self._follow(alloca, 0)

    def run(self) -> Usage:
        while self.pending:
            user, index, offset = self.pending.pop()
            if isinstance(user, Access):
                self._access(user, index, offset)
            elif isinstance(user, CallBase):
                self._call(user, index, offset)
            elif user.opcode not in DERIVING_OPCODES:
                raise Escape(user, f"its address is used by {user.opcode}")
            elif not user.use_count:
                self.usage.dead_users[user] = None
            elif isinstance(user, (Phi, Select)):
                self._choice(user, index, offset)
            elif isinstance(user, GetElementPtr) and offset is not None:
                step = constant_offset(self.layout, user)
                self._follow(user, None if step is None else (offset + step) % self.modulus)
            else:
                self._follow(user, offset)
        for call in self.misfits:
            if call not in self.usage.dead_users:
                raise Escape(call, "its address is in an operand bundle")
        return self.usage

    def _follow(self, pointer: Instruction, offset: int | None) -> None:
        if pointer not in self.followed:
            self.followed.add(pointer)
            for user, index in pointer.uses:
                assert isinstance(user, Instruction)
                self.pending.append((user, index, offset))

    def _add(
        self,
        user: Instruction,
        index: int,
        offset: int,
        size: int,
        splittable: bool,
        type: Type | None = None,
    ) -> None:
        if not size or offset >= self.size:
            self.usage.dead_users[user] = None
        else:
            end = min(offset + size, self.size)
            self.usage.slices.append(Slice(offset, end, user, index, splittable, type))

    def _access(self, access: Access, index: int, offset: int | None) -> None:
        is_store = isinstance(access, Store)
        if is_store and index == 0:
            raise Escape(access, "its address is stored in memory")
        if offset is None:
            if is_store:
                raise Escape(access, _UNKNOWN_OFFSET)
            self.usage.reader = access
            return
        type = access.accessed_type
        size = self.layout.store_size(type)
        if type.is_scalable:
            if not self.vscale:
                raise Escape(access, _UNKNOWN_SIZE)
            size *= self.vscale
        # A load may run off the end, as widened loads do; such a store is undefined.
        if is_store and offset + size > self.size:
            size = 0
        splittable = isinstance(type, IntType) and not access.volatile and type.bits % 8 == 0
        self._add(access, index, offset, size, splittable, type)

    def _call(self, call: CallBase, index: int, offset: int | None) -> None:
        intrinsic = intrinsic_of(call)
        is_memory_call = intrinsic in MEMSETS or intrinsic in TRANSFERS
        if is_memory_call and call.operands[end_of(call, index)].type is not call.operands[index].type:
            self.misfits.append(call)
        if intrinsic == "assume":
            self.usage.assumptions.append((call, index))
        elif is_memory_call and constant_length(call) == 0:
            self.usage.dead_users[call] = None
        elif call in self.usage.dead_users:
            return
        elif intrinsic and offset is None:
            raise Escape(call, _UNKNOWN_OFFSET)
        elif intrinsic in LIFETIME_MARKERS and offset is not None:
            self._add(call, index, offset, self.size, splittable=True)
        elif intrinsic in MEMSETS and offset is not None:
            length = constant_length(call)
            self._add(call, index, offset, length or self.size, splittable=length is not None)
        elif intrinsic in TRANSFERS and offset is not None:
            self._transfer(call, index, offset)
        elif intrinsic != "fake.use" and only_reads_operand(call, index):
            self.usage.reader = call
        else:
            raise Escape(call, "its address is passed to a call")

    def _transfer(self, call: CallBase, index: int, offset: int) -> None:
        """A copy within one alloca is met twice, and can be split at neither end."""
        other_end = self.transfer_ends.get(call)
        same_pointer = call.operands[0] is call.operands[1] is call.operands[index]
        in_place = same_pointer or (other_end is not None and other_end.begin == offset)
        if offset >= self.size or (in_place and not is_volatile(call)):
            self.usage.dead_users[call] = None
            return
        if other_end:
            other_end.splittable = False
        length = constant_length(call)
        splittable = length is not None and not same_pointer and not other_end
        self._add(call, index, offset, length or self.size, splittable)
        self.transfer_ends.setdefault(call, self.usage.slices[-1])

    def _choice(self, choice: Phi | Select, index: int, offset: int | None) -> None:
        """A phi or select stands for the largest access that is made through it."""
        if isinstance(choice, Phi) and first_insertion_point(choice.parent) is None:
            raise Escape(choice, "it passes through a phi in a block that has no room for instructions")
        if choice not in self.only_values:
            self.only_values[choice] = _only_value(choice)
        if only := self.only_values[choice]:
            if only is choice.operands[index]:
                self._follow(choice, offset)
            else:
                self.usage.dead_operands.append((choice, index))
            return
        if offset is None:
            raise Escape(choice, _UNKNOWN_OFFSET)
        if choice not in self.choice_sizes:
            self.choice_sizes[choice] = self._largest_access(choice)
        if offset >= self.size:
            self.usage.dead_operands.append((choice, index))
        else:
            self._add(choice, index, offset, self.choice_sizes[choice], splittable=False)

    def _largest_access(self, choice: Instruction) -> int:
        size = 0
        for pointer, user in users_through(choice):
            if isinstance(user, Store) and user.value is pointer:
                raise Escape(user, f"its address is stored in memory after a {choice.opcode}")
            if isinstance(user, Access):
                if user.accessed_type.is_scalable:
                    raise Escape(user, _UNKNOWN_SIZE)
                size = max(size, self.layout.store_size(user.accessed_type))
            elif user.opcode not in DERIVING_OPCODES or (
                isinstance(user, GetElementPtr) and not has_zero_indices(user)
            ):
                raise Escape(user, f"after a {choice.opcode} it is used by more than loads and stores")
        return size


def users_through(choice: Instruction) -> list[tuple[Instruction, Instruction]]:
    """Each instruction reached from a pointer through casts, GEPs, phis and selects, after its operand."""
    reached, seen, pending = [], {choice}, [choice]
    while pending:
        pointer = pending.pop()
        for user in pointer.users:
            if isinstance(user, Instruction) and user not in seen:
                seen.add(user)
                reached.append((pointer, user))
                if user.opcode in DERIVING_OPCODES:
                    pending.append(user)
    return reached


def _only_value(choice: Phi | Select) -> Value | None:
    if isinstance(choice, Phi):
        values = (value for value in choice.operands if value is not choice)
        first = next(values, None) or Undef(choice.type)
        return first if all(value is first for value in values) else None
    if isinstance(choice.condition, ConstantInt):
        return choice.if_false if choice.condition.is_zero else choice.if_true
    return choice.if_true if choice.if_true is choice.if_false else None
