"""Which places in a module must have the same type.

The operands and result of an `add` must agree, and so must a function's result and its `ret`s. A load and a
store through one pointer need not. A *web* is a set of places tied by such rules: its type can change without
regard to the rest of the module.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from difftest.ir.calls import CallBase
from difftest.ir.constants import ConstantInt
from difftest.ir.instructions import Alloca, GetElementPtr, Instruction, MemoryAccess
from difftest.ir.module import Argument, Function, GlobalVariable, Module
from difftest.ir.types import I1, LABEL, METADATA, TOKEN, VOID, IntType, Type
from difftest.ir.values import Value
from difftest.reduce.surgery import is_intrinsic


class ConstantOperand(NamedTuple):
    """Constants are shared, so each use is a place of its own."""

    user: Instruction
    position: int


class Held(NamedTuple):
    """The type that an alloca, a GEP or a variable names, or that a function returns."""

    owner: Alloca | GetElementPtr | GlobalVariable | Function


Place: TypeAlias = Instruction | Argument | ConstantOperand | Held

# For these opcodes, the operands that have the result's type, or are a part of it, or hold it.
_TIED_TO_RESULT = {
    **dict.fromkeys(("getelementptr", "extractelement"), slice(0, 1)),
    **dict.fromkeys(("select", "atomicrmw", "cmpxchg"), slice(1, None)),
    **dict.fromkeys(("insertelement", "shufflevector", "insertvalue", "extractvalue"), slice(0, 2)),
    **dict.fromkeys(("load", "alloca", "icmp", "fcmp", "va_arg", "landingpad"), slice(0)),
}


def type_at(place: Place) -> Type:
    match place:
        case ConstantOperand(user, position):
            return user.operands[position].type
        case Held(Alloca() as slot):
            return slot.allocated_type
        case Held(GetElementPtr() as gep):
            return gep.source_type
        case Held(Function() as function):
            return function.function_type.result
        case Held(GlobalVariable() as variable):
            return variable.value_type
    assert isinstance(place, Value)
    return place.type


def types_within(places: Iterable[Place]) -> list[Type]:
    """Outer types before their members."""
    found = dict.fromkeys(map(type_at, places))
    pending = list(found)
    for type in pending:
        members = [member for member in dict.fromkeys(type.subtypes) if member not in found]
        found.update(dict.fromkeys(members))
        pending += members
    return pending


def free_webs(module: Module) -> list[list[Place]]:
    """Every web whose type may change, in order of first appearance."""
    return [web for web in _find_webs(module) if not _is_rigid(web)]


def _is_rigid(web: list[Place]) -> bool:
    """Conditions, and the constant lengths and flags of intrinsics, have the types that they must."""
    if all(type_at(place) is I1 for place in web) and any(_is_condition(place) for place in web):
        return True
    of_intrinsic = any(isinstance(p, Argument) and is_intrinsic(p.function) for p in web)
    variable = any(isinstance(p, Instruction) or (isinstance(p, Argument) and p.use_count) for p in web)
    return of_intrinsic and not variable and isinstance(type_at(web[0]), IntType)


def _is_condition(place: Place) -> bool:
    if isinstance(place, Held):
        return False
    if isinstance(place, Instruction) and place.opcode in ("icmp", "fcmp"):
        return True
    uses = [place] if isinstance(place, tuple) else place.uses
    return any(getattr(user, "opcode", "") in ("br", "select") and index == 0 for user, index in uses)


def _find_webs(module: Module) -> list[list[Place]]:
    webs: dict[Place, list[Place]] = {}
    for group in _ties(module):
        joined: list[Place] = []
        for place in group:
            if type_at(place) not in (VOID, LABEL, METADATA, TOKEN):
                web = webs.setdefault(place, [place])
                if web is not joined:
                    joined, smaller = (joined, web) if len(joined) > len(web) else (web, joined)
                    joined += smaller
                    webs.update(dict.fromkeys(smaller, joined))
    return list({id(web): web for web in webs.values()}.values())


def is_address(place: Place) -> bool:
    """Whether the place must stay a pointer."""
    if isinstance(place, ConstantOperand):
        return _dereferences(*place)
    if isinstance(place, Held):
        return False
    return isinstance(place, Alloca | GetElementPtr) or any(_dereferences(*use) for use in place.uses)


def _dereferences(user: Value, index: int) -> bool:
    if isinstance(user, CallBase):
        return index >= user.argument_count or user.callee_name.startswith("llvm.")
    return isinstance(user, MemoryAccess) and index == user.pointer_index


def _ties(module: Module) -> Iterator[Sequence[Place]]:
    yield from ([Held(variable)] for variable in module.variables)
    for function in module.functions:
        yield [Held(function)]
        yield from ([argument] for argument in function.arguments)
        if is_intrinsic(function) and function.function_type.result is not VOID:
            yield [Held(function), *function.arguments]
        for instruction in function.instructions():
            yield from _instruction_ties(instruction)


def _instruction_ties(instruction: Instruction) -> Iterator[list[Place]]:
    operands = [_place(instruction, index) for index in range(len(instruction.operands))]
    opcode = instruction.opcode
    if isinstance(instruction, Alloca | GetElementPtr):
        yield [Held(instruction)]
    if isinstance(instruction, CallBase):
        yield from _call_ties(instruction, operands)
    elif opcode == "ret":
        yield [Held(instruction.function), *operands]
    elif opcode in ("icmp", "fcmp", "switch"):
        yield operands
        yield [instruction]
    elif opcode == "store":
        yield from ([operand] for operand in operands)
    elif opcode in _TIED_TO_RESULT:
        yield [instruction, *operands[_TIED_TO_RESULT[opcode]]]
        yield from ([operand] for operand in operands if not _is_fixed_number(operand))
    elif len(operands) == 1 and opcode not in ("fneg", "freeze", "phi"):
        yield operands
        yield [instruction]
    else:
        yield [instruction, *operands]


def _call_ties(call: CallBase, operands: list[Place]) -> Iterator[list[Place]]:
    callee = call.called_function
    if callee is not None:
        yield [call, Held(callee)]
        yield from ([*pair] for pair in zip(callee.arguments, operands, strict=False))
    yield from ([place] for place in (call, *operands[: call.argument_count]))


def _is_fixed_number(place: Place) -> bool:
    """A constant index or count, whose type is a matter of form."""
    return isinstance(place, ConstantOperand) and isinstance(place.user.operands[place.position], ConstantInt)


def _place(user: Instruction, index: int) -> Place:
    operand = user.operands[index]
    if isinstance(operand, Instruction | Argument):
        return operand
    return ConstantOperand(user, index)
