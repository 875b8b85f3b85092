"""What an instruction implies about its pointer operands, once the results are typed.

A phi wants its incoming values to be like itself, a comparison wants its two sides alike, an indirect call
wants its callee to be a function. `backward` applies these demands.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from difftest.ir.calls import Call
from difftest.ir.constants import Constant
from difftest.ir.instructions import (
    AtomicRMW,
    Cast,
    CmpXchg,
    Compare,
    GetElementPtr,
    Instruction,
    Load,
    Phi,
    Return,
    Select,
    Store,
)
from difftest.ir.types import FunctionType, Type
from difftest.ir.values import Value
from difftest.models.spirv.builtins import builtin
from difftest.models.spirv.ledger import Ledger
from difftest.models.spirv.rules import Rule
from difftest.models.spirv.typed import is_pointer, typed_pointer


class Demand(NamedTuple):
    operands: Sequence[int]
    type: Type
    rule: Rule
    provisional: bool = False


def demand_of(ledger: Ledger, instruction: Instruction) -> Demand | None:
    match instruction:
        case Phi() | Select() | Cast(opcode="addrspacecast" | "bitcast") if is_pointer(instruction.type):
            return _like(ledger, instruction, _pointers_among(instruction.operands), Rule.RESULT)
        case GetElementPtr() if instruction.pointer not in ledger.known:
            return Demand([0], instruction.source_type, Rule.INDEXED)
        case Load() if not is_pointer(instruction.type) and _is_open(ledger, instruction.pointer):
            return Demand([0], instruction.type, Rule.READ)
        case Store() if _is_open(ledger, instruction.pointer):
            stored = _known_type(ledger, instruction.value)
            return Demand([1], stored, Rule.WRITTEN) if stored else None
        case AtomicRMW() | CmpXchg():
            return _atomic(ledger, instruction, instruction)
        case Return(operands=[value]) if is_pointer(value.type):
            return _like(ledger, instruction.function, [0], Rule.RETURNED)
        case Compare(operands=[left, right]) if is_pointer(left.type):
            return _comparison(ledger, left, right)
        case Call() if not isinstance(instruction.callee, Constant):
            return indirect_call(ledger, instruction) if ledger.function_pointers else None
        case Call() if not ledger.shader:
            return _opencl_call(ledger, instruction)
    return None


def _like(ledger: Ledger, model: Value, operands: Sequence[int], rule: Rule) -> Demand | None:
    type = ledger.pointee(model)
    return Demand(operands, type, rule, ledger.is_provisional(model)) if type else None


def _pointers_among(values: list[Value]) -> list[int]:
    return [index for index, value in enumerate(values) if is_pointer(value.type)]


def _is_open(ledger: Ledger, pointer: Value) -> bool:
    type = ledger.pointee(pointer)
    return type is None or is_pointer(type)


def _known_type(ledger: Ledger, value: Value) -> Type | None:
    """The value's SPIR-V type; None for a pointer of which nothing is known."""
    if not is_pointer(value.type):
        return value.type
    if pointee := ledger.pointee(value):
        return typed_pointer(pointee, value.type)
    note = ledger.note_of(value)
    return note.decision.type if note else None


def _comparison(ledger: Ledger, left: Value, right: Value) -> Demand | None:
    """The left side leads, unless it is a guess and the right is not."""
    right_is_firmer = (
        ledger.is_provisional(left) and not ledger.is_provisional(right) and right in ledger.known
    )
    if left in ledger.known and not right_is_firmer:
        return _like(ledger, left, [1], Rule.COMPARED)
    return _like(ledger, right, [0], Rule.COMPARED)


def _atomic(ledger: Ledger, operation: Instruction, value: Value) -> Demand | None:
    """The address holds a `value`. For `cmpxchg` LLVM takes the whole result, `{ i32, i1 }`, for that."""
    address, type = operation.operands[0], value.type
    if is_pointer(type):
        pointee = ledger.pointee(operation)
        if pointee is None or not is_pointer(operation.type) or not _is_open(ledger, address):
            return None
        type = typed_pointer(pointee, operation.type)
    return Demand([0], type, Rule.ATOMIC, ledger.is_provisional(address))


def _opencl_call(ledger: Ledger, call: Call) -> Demand | None:
    callee, pointers = builtin(call.callee_name), _pointers_among(call.arguments)
    if callee.is_copy:
        ends = pointers[:2]
        types = [type for index in ends if (type := ledger.pointee(call.operands[index]))]
        return Demand(ends, types[-1], Rule.COPIED) if types else None
    if 0 not in pointers:
        return None
    if callee.is_atomic_store and call.argument_count >= 4:
        return _atomic(ledger, call, call.operands[3])
    return _atomic(ledger, call, call) if callee.is_atomic_with_result else None


def indirect_call(ledger: Ledger, call: Call) -> Demand:
    """The callee is a function of the arguments' and result's types. It is a guess while any of them is."""

    def detailed(value: Value) -> Type:
        pointee = ledger.pointee(value)
        if is_pointer(value.type) and (pointee is None or ledger.is_provisional(value)):
            ledger.doubt(call.callee)
        return typed_pointer(pointee, value.type) if pointee and is_pointer(value.type) else value.type

    declared = [*call.function_type.parameters]  # by now an aggregate constant passes for an `i32`
    declared += [argument.type for argument in call.arguments[len(declared) :]]
    parameters = [
        detailed(argument) if is_pointer(type) else type
        for argument, type in zip(call.arguments, declared, strict=True)
    ]
    result = detailed(call)
    unchanged = result is call.type and parameters == declared
    signature = (
        call.function_type if unchanged else FunctionType(result, parameters, call.function_type.vararg)
    )
    return Demand([len(call.operands) - 1], signature, Rule.CALLED)
