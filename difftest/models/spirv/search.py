"""Finding a pointee from where a value comes from.

An alloca or a GEP says what it points to. A cast, a phi or a load passes the question on to its operands,
and a global to the pointers in its initialiser. Whatever is found on the way is remembered. A value that is
met twice in one search has no answer the second time, which ends cycles.

The questions nest as deeply as the def-use chains, so each is a generator that yields the questions it
needs answered, and `_answer` keeps the stack.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Generator, Iterator
from typing import TypeAlias

from difftest.ir.calls import Call
from difftest.ir.errors import Unsupported
from difftest.ir.instructions import (
    Alloca,
    AtomicRMW,
    Cast,
    CmpXchg,
    ExtractValue,
    GetElementPtr,
    Instruction,
    Load,
    Phi,
    Select,
)
from difftest.ir.module import Argument, Function, GlobalValue
from difftest.ir.types import I8, ArrayType, StructType, Type, VectorType
from difftest.ir.values import User, Value
from difftest.models.spirv.addressing import member_at, resource_element
from difftest.models.spirv.builtins import builtin
from difftest.models.spirv.ledger import Ledger, is_shared_constant
from difftest.models.spirv.markers import uncast
from difftest.models.spirv.rules import Decision, Rule
from difftest.models.spirv.typed import is_pointer, made_up_struct, pointee_of, scalarised, typed_pointer

Question: TypeAlias = Generator["Question", "Type | None", "Type | None"]
Finding: TypeAlias = Generator[Question, "Type | None", "tuple[Type | None, Rule]"]


def find_pointee(ledger: Ledger, value: Value) -> Type | None:
    return ledger.pointee(value) or _answer(_Search(ledger).pointee(value))


def find_again(ledger: Ledger, value: Value) -> Type | None:
    """What `value` would get now, were its own type not known already."""
    return _answer(_Search(ledger).afresh(value, remember=False))


def guess_pointee(ledger: Ledger, value: Value) -> Decision:
    """Settles for an opaque pointer as the pointee, or failing that for `i8`; both are provisional."""
    return _decision(ledger, value, _answer(_Search(ledger, desperate=True).guess(value)))


def found_decision(ledger: Ledger, value: Value) -> Decision | None:
    type = find_pointee(ledger, value)
    return _decision(ledger, value, type) if type else None


def detailed_type(ledger: Ledger, value: Value) -> Type:
    """The type of `value`, with pointees for the pointers that it is or holds."""
    return _answer(_Search(ledger).detailed(value, value.type)) or value.type


def _decision(ledger: Ledger, value: Value, type: Type | None) -> Decision:
    assert type is not None
    return ledger.known.get(value, Decision(type, Rule.DEFAULT))._replace(type=type)


def _answer(question: Question) -> Type | None:
    stack, answer = [question], None
    while stack:
        try:
            stack.append(stack[-1].send(answer))
            answer = None
        except StopIteration as finished:
            stack.pop()
            answer = finished.value
    return answer


def _is_generic_cast(value: Value) -> bool:
    return isinstance(value, Call) and value.argument_count > 0 and builtin(value.callee_name).is_generic_cast


def _ends_search(value: Value) -> bool:
    """Whether it passes no question on, so that asking it changes nothing else."""
    return isinstance(value, Argument | Load | ExtractValue | Call) and not _is_generic_cast(value)


class _Search:
    def __init__(self, ledger: Ledger, desperate: bool = False) -> None:
        self.ledger = ledger
        self.desperate = desperate
        self.visited: set[Value] = set()
        # Until something is learnt, a user that had no answer still has none: scans resume, not restart.
        self.unasked_users: dict[Value, Iterator[User]] = {}
        self.ended_scans: dict[Value, Type] = {}

    def pointee(self, value: Value) -> Question:
        return self.ledger.pointee(value) or (yield from self.afresh(value, remember=True))

    def guess(self, value: Value) -> Question:
        type = yield self.pointee(value)
        if type is None:
            self.ledger.doubt(value)
        return type or I8

    def afresh(self, value: Value, remember: bool) -> Question:
        if value in self.visited or value in self.ledger.lowered:
            return None
        self.visited.add(value)
        type, rule = yield from self.by_origin(value)
        if type is not None and remember:
            self.ledger.learn(value, Decision(type, rule, value))
            self.unasked_users.clear()
            self.ended_scans.clear()
        return type

    def by_origin(self, value: Value) -> Finding:
        match value:
            case Alloca():
                return self.unless_opaque(value, value.allocated_type), Rule.ALLOCA
            case GetElementPtr():
                return (yield from self.of_gep(value))
            case Load():
                return self.unless_opaque(value, pointee_of(self.ledger.pointee(value.pointer))), Rule.LOAD
            case Function():
                return value.function_type, Rule.FUNCTION
            case GlobalValue(operands=[initializer]):
                return (yield self.detailed(initializer, value.value_type)), Rule.GLOBAL
            case GlobalValue():
                return value.value_type, Rule.GLOBAL
            case Cast(opcode="addrspacecast"):
                return self.unless_opaque(value, (yield self.inherited(value, value.value))), Rule.CAST
            case Cast(opcode="bitcast") if is_pointer(value.type) and is_pointer(value.value.type):
                return (yield self.inherited(value, value.value)), Rule.CAST
            case Cast(opcode="inttoptr"):
                return self.unless_opaque(value, value.type), Rule.INTEGER
            case AtomicRMW() | CmpXchg() if is_pointer(value.operands[-1].type):
                return (yield self.inherited(value, value.operands[-1])), Rule.EXCHANGED
            case Phi():
                return (yield from self.of_phi(value)), Rule.PHI
            case Select():
                first = yield self.by_users(value.if_true)
                return first or (yield self.by_users(value.if_false)), Rule.SELECT
            case Call():
                return (yield from self.of_call(value))
        return None, Rule.DEFAULT

    def inherited(self, cast: Value, source: Value) -> Question:
        """The pointee of `source`. A chain of casts that led nowhere is not walked again to no purpose."""
        ledger = self.ledger
        if start := ledger.chain_starts.get(cast):
            look_ahead = _Search(ledger, self.desperate).afresh(start, remember=False)
            if start not in ledger.known and not (yield look_ahead):
                self.visited.add(start)
                return None
        type = yield self.pointee(source)
        if type is None and (start := source if _ends_search(source) else ledger.chain_starts.get(source)):
            ledger.chain_starts[cast] = start
        return type

    def unless_opaque(self, value: Value, type: Type | None) -> Type | None:
        """A pointer to an opaque pointer is half an answer, taken only when there is no other."""
        if is_pointer(type):
            if not self.desperate:
                return None
            self.ledger.doubt(value)
        return type

    def of_gep(self, gep: GetElementPtr) -> Finding:
        ledger, is_byte_offset = self.ledger, gep.source_type is I8 and len(gep.operands) == 2
        if ledger.logical and is_byte_offset and gep not in ledger.awaiting_base:
            ledger.awaiting_base.add(gep)
            base = yield _Search(ledger, desperate=True).guess(uncast(gep.pointer))
            ledger.awaiting_base.remove(gep)
            if member := base and member_at(base, gep.operands[1], ledger.layout):
                return member, Rule.BYTE_OFFSET
        return gep.result_element_type, Rule.GEP

    def of_phi(self, phi: Phi) -> Question:
        """The first type to lead with two votes or more, counting from the back; else the first value's."""
        votes: Counter[Type] = Counter()
        type, leader, lead = None, None, 1
        for incoming in reversed(phi.operands):
            if type := (yield self.by_users(incoming)):
                votes[type] += 1
                if votes[type] > lead:
                    leader, lead = type, votes[type]
        return leader or type

    def by_users(self, value: Value) -> Question:
        """The type of `value` if known, or else that of the *result* of its newest user that has one."""
        if not is_pointer(value.type) or is_shared_constant(value):
            return None
        if known := self.ledger.pointee(value):
            return known
        while value not in self.ended_scans:
            user = next(self.unasked_users.setdefault(value, value.iter_users()), None)
            if user is None:
                return None
            if not isinstance(user, Instruction):
                continue
            if known := self.ledger.pointee(user):
                self.ended_scans[value] = known
            elif type := (yield self.pointee(user)):
                return type
        return self.ended_scans[value]

    def of_call(self, call: Call) -> Finding:
        callee = call.called_function
        if callee is None:
            return None, Rule.DEFAULT
        if callee.name.startswith("llvm.spv.resource.getpointer"):
            return resource_element(call), Rule.RESOURCE
        if _is_generic_cast(call):
            return (yield self.inherited(call, call.operands[0])), Rule.GENERIC_CAST
        return self.ledger.pointee(callee), Rule.CALL

    def detailed(self, value: Value, type: Type) -> Question:
        """`type` with pointees filled in from `value`."""
        if is_pointer(type):
            pointee = yield self.pointee(value)
            return self.ledger.bounded(typed_pointer(pointee, type)) if pointee else type
        if value in self.ledger.composites:
            return self.ledger.composites[value]
        if not isinstance(value, User) or not value.operands or value in self.visited:
            return type
        self.visited.add(value)
        detailed = yield from self.by_members(value, type)
        if detailed is not None and detailed is not type:
            self.ledger.composites[value] = scalarised(self.ledger.bounded(detailed))
        return detailed

    def by_members(self, value: User, type: Type) -> Question:
        """Takes the operands for the members. That is right for a constant; LLVM does it for anything."""
        if isinstance(type, StructType):
            fields = []
            for member in value.operands:
                fields.append((yield self.detailed(member, member.type)) or member.type)
            return type if fields == [member.type for member in value.operands] else made_up_struct(fields)
        if isinstance(type, ArrayType | VectorType):
            element = (yield self.detailed(value.operands[0], type.element)) or type.element
            if isinstance(type, ArrayType):
                return ArrayType(element, type.count)
            if element is not type.element:
                raise Unsupported("a vector of typed pointers, which is not a valid type")
        return type
