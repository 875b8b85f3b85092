"""All that the deduction remembers, and the few ways in which it may change its mind.

A pointer's pointee is recorded twice. The *known* type is the pass's private memory, which later rules
consult. A *note* is the `llvm.spv.assign.ptr.type` call that hands the answer to the rest of the back end.
A type that is only a guess is *provisional*, and a later use may replace it; any other use that disagrees
gets a cast.
"""

from __future__ import annotations

from dataclasses import dataclass
from itertools import count

from difftest.ir.constants import Constant, ConstantExpr
from difftest.ir.datalayout import DataLayout
from difftest.ir.errors import Unsupported
from difftest.ir.instructions import GetElementPtr, Instruction
from difftest.ir.limits import MAX_NESTING
from difftest.ir.module import BasicBlock, Function, GlobalValue, Module
from difftest.ir.types import VOID, StructType, Type
from difftest.ir.values import Value
from difftest.models.spirv.markers import Marker, PointerCast, with_type_operands
from difftest.models.spirv.rules import Decision, Rule
from difftest.models.spirv.typed import is_logical, is_made_up, scalarised

MAX_TYPE_SIZE = 100_000
"""Of a deduced type written out in full. Globals that point twice to the last one double it at each step."""

# Only logical SPIR-V measures anything, and a back end ignores the layout that a module declares.
_LOGICAL_LAYOUT = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"


@dataclass(slots=True)
class Note:
    decision: Decision
    function: Function
    serial: int
    opaque: bool = False
    """The value is no pointer at all in SPIR-V, but an event, an image or the like, of this type."""


class Ledger:
    def __init__(self, module: Module, function_pointers: bool) -> None:
        self.layout = DataLayout(_LOGICAL_LAYOUT)
        self.logical = is_logical(module)
        self.shader = "-vulkan" in module.triple
        self.function_pointers = function_pointers
        self.known: dict[Value, Decision] = {}
        """For a function, this is what its result points to or else its own type, whichever came first."""
        self.composites: dict[Value, Type] = {}
        """The types of aggregate values whose pointers have been given pointees."""
        self.notes: dict[Value, list[Note]] = {}
        self.provisional: dict[Value, bool] = {}
        """False once settled: a value is provisional only once."""
        self.casts: list[PointerCast] = []
        self.latest_casts: dict[Value, dict[tuple[Type, BasicBlock], PointerCast]] = {}
        self.checked: set[Instruction] = set()
        """Instructions that rely on the present types of their operands."""
        self.lowered: set[Value] = set()
        """Instructions that have become intrinsic calls, which no rule understands."""
        self.nameless: set[Value] = set()
        """Instructions that the pass deletes, or replaces by one without a name."""
        self.awaiting_base: set[Value] = set()
        """Byte GEPs whose base is being typed. In unreachable code a GEP can be its own base."""
        self.chain_starts: dict[Value, Value] = {}
        """For a cast that has only untyped casts between it and the value that it comes from, that value."""
        self.repairing = False
        self._serials = count()
        self._extents: dict[Type, tuple[int, int]] = {}

    def pointee(self, value: Value) -> Type | None:
        decision = self.known.get(value)
        return decision.type if decision else None

    def learn(self, value: Value, decision: Decision) -> None:
        self._remember(value, decision._replace(type=scalarised(decision.type)))

    def _remember(self, value: Value, decision: Decision) -> None:
        self.bounded(decision.type)
        self.known[value] = decision
        pending = [value]
        while pending:  # the casts that follow it no longer come straight from the start of their chain
            if self.chain_starts.pop(link := pending.pop(), None):
                pending += link.users

    def bounded(self, type: Type) -> Type:
        """A chain of stores or globals can nest types without limit, even if the input's are flat."""
        depth, size = self._extent(type)
        if depth > MAX_NESTING or size > MAX_TYPE_SIZE:
            raise Unsupported("a deduced type that is too deeply nested")
        return type

    def _extent(self, type: Type) -> tuple[int, int]:
        if not type.subtypes or (
            isinstance(type, StructType) and type.name is not None and not is_made_up(type)
        ):
            return 0, 1
        if type not in self._extents:
            depths, sizes = zip(*map(self._extent, type.subtypes), strict=True)
            self._extents[type] = max(depths) + 1, sum(sizes) + 1
        return self._extents[type]

    def is_provisional(self, value: Value) -> bool:
        return self.provisional.get(value, False)

    def doubt(self, value: Value) -> None:
        if not self.repairing and not self.is_gep(value):
            self.provisional.setdefault(value, True)

    def settle(self, value: Value) -> None:
        if value in self.provisional:
            self.provisional[value] = False

    def is_gep(self, value: Value) -> bool:
        return isinstance(value, GetElementPtr) and value not in self.lowered

    def note_of(self, value: Value) -> Note | None:
        notes = self.notes.get(value)
        return notes[-1] if notes else None

    def add_note(self, value: Value, decision: Decision, function: Function, opaque: bool = False) -> None:
        self.notes.setdefault(value, []).append(Note(decision, function, next(self._serials), opaque))
        if isinstance(value, Function):  # it will be mistaken for a call site
            Marker(VOID, with_type_operands(value), function.entry)

    def assign(self, value: Value, decision: Decision, function: Function) -> None:
        """Decide a pointee and say so in `function`, without regard for the uses."""
        note = self.note_of(value)
        if note is None or note.function is not function:
            self._remember(value, decision)
            self.add_note(value, decision, function)
        else:
            self.rewrite_note(value, decision)

    def rewrite_note(self, value: Value, decision: Decision) -> None:
        note = self.notes[value][-1]
        note.decision = decision
        if not note.opaque:
            self._remember(value, decision)

    def retype(self, value: Value, decision: Decision, previous: Type | None, spare: Value | None) -> None:
        """Change a noted pointee. Users that rely on the `previous` one keep it, except for `spare`."""
        self.rewrite_note(value, decision._replace(type=scalarised(decision.type)))
        if previous is not None:
            self.cast_for_dependants(value, previous, spare)

    def cast_for_dependants(self, value: Value, type: Type, spare: Value | None = None) -> None:
        for user in dict.fromkeys(value.users):
            if not isinstance(user, Instruction) or user is spare or user in self.lowered:
                continue
            if user in self.checked or isinstance(user, GetElementPtr):
                self.cast_all_operands(user, value, type)

    def cast_all_operands(self, user: Instruction, value: Value, type: Type) -> None:
        cast = self.cast_at_definition(value, Decision(type, Rule.CAST, user), user.function)
        for index, operand in enumerate(user.operands):
            if operand is value:
                user.set_operand(index, cast)

    def cast_at_definition(self, value: Value, decision: Decision, function: Function) -> PointerCast:
        return self.cast(value, decision, value.parent if isinstance(value, Instruction) else function.entry)

    def cast(self, value: Value, decision: Decision, block: BasicBlock) -> PointerCast:
        cast = PointerCast(value, scalarised(decision.type), block, next(self._serials))
        self.casts.append(cast)
        self.latest_casts.setdefault(value, {})[cast.target, block] = cast
        self.assign(cast, decision, block.parent)
        return cast


def is_shared_constant(value: Value) -> bool:
    """Whether this is null, undef or the like: one value for the whole module, whose users are not kept."""
    return (
        isinstance(value, Constant)
        and not isinstance(value, GlobalValue | ConstantExpr)
        and not value.operands
    )
