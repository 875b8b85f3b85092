"""Simplify operands: use zero or an earlier value, and shrink constants."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from difftest.ir.calls import CallBase
from difftest.ir.constants import (
    Constant,
    ConstantAggregate,
    ConstantExpr,
    ConstantFloat,
    ConstantInt,
    Poison,
    Undef,
    aggregate,
    splat,
)
from difftest.ir.instructions import Alloca, Instruction, Phi, ShuffleVector, Switch
from difftest.ir.module import GlobalValue, Module
from difftest.ir.types import LABEL, METADATA, TOKEN, PointerType, VectorType
from difftest.ir.values import Use, User, Value
from difftest.reduce import surgery
from difftest.reduce.editing import Edits, alternatives, deletions, resets
from difftest.reduce.passes.instructions import earlier_values

_EXHAUSTIVE = 32  # A number up to this is also tried one smaller.


def smaller_numbers(number: int) -> list[int]:
    """What to try in place of a number, the boldest first."""
    size = abs(number)
    power = 1 << size.bit_length() >> 1
    tries = [0, 1, size, size >> size.bit_length() // 2 if size > 255 else 2, size // 2, power]
    if number < 0:
        return [n for n in dict.fromkeys([0, 1, -1, size, -(size // 2)]) if n != number]
    tries += [(power + size) // 2, size - 1] if size <= _EXHAUSTIVE else [size - size // 8]
    return sorted({n for n in tries if 0 <= n < size})


def _operands(module: Module) -> Iterator[Use]:
    for variable in module.variables:
        if variable.operands:
            yield variable, 0
    for instruction in module.instructions():
        if isinstance(instruction, Alloca) and not instruction.is_array:
            continue
        direct_call = isinstance(instruction, CallBase) and instruction.called_function is not None
        for index, operand in enumerate(instruction.operands[: -1 if direct_call else None]):
            if operand.type not in (LABEL, METADATA, TOKEN):
                yield instruction, index


def _set(user: User, index: int, value: Value) -> None:
    if isinstance(user, Phi):  # Two edges from one block must bring the same value.
        for other, block in enumerate(user.blocks):
            if block is user.blocks[index]:
                user.set_operand(other, value)
    else:
        user.set_operand(index, value)


@deletions
def zero_operands(module: Module) -> Edits:
    """Other than addresses, divisors, conditions and the cases of a switch."""
    for user, index in _operands(module):
        operand = user.operands[index]
        is_steering = isinstance(user, Instruction) and user.successors and not isinstance(user, CallBase)
        is_address = isinstance(operand.type, PointerType) and (user, index) not in _data_slots(user)
        is_divisor = index == 1 and getattr(user, "opcode", "") in ("udiv", "sdiv", "urem", "srem")
        if operand is not surgery.blank(operand.type) and not (is_steering or is_address or is_divisor):
            yield partial(_set, user, index, surgery.blank(operand.type))


def _data_slots(user: User) -> list[Use]:
    """Where a pointer is only a value."""
    is_data = isinstance(user, GlobalValue) or getattr(user, "opcode", "") in ("store", "ret", "icmp")
    return [(user, 0)] if is_data else []


@alternatives
def replace_operands(module: Module) -> Edits:
    for user, index in _operands(module):
        operand = user.operands[index]
        if not isinstance(user, Instruction) or (isinstance(user, Switch) and index):
            continue
        is_hazard = isinstance(operand, Undef) or (
            isinstance(operand.type, PointerType) and isinstance(operand, Constant)
        )
        if is_hazard or not isinstance(operand, Constant):
            plain = [surgery.blank(operand.type), surgery.one(operand.type)]
            for value in (*plain, *earlier_values(user, operand)):
                if value is not None and value is not operand:
                    yield partial(_set, user, index, value)
        if is_hazard:
            yield partial(_use_new_argument, user, index)


def _use_new_argument(user: Instruction, index: int) -> None:
    _set(user, index, surgery.add_argument(user.function, user.operands[index].type))


@alternatives
def shrink_constants(module: Module) -> Edits:
    """Every use of a constant at once, since lengths and offsets often must agree; then each use."""
    uses: dict[Value, list[Use]] = {}
    for user, index in _operands(module):
        if isinstance(user.operands[index], Constant):
            uses.setdefault(user.operands[index], []).append((user, index))
    for constant, slots in uses.items():
        for chosen in [slots, *([slot] for slot in slots)] if len(slots) > 1 else [slots]:
            for simpler in _simpler_constants(constant):
                yield partial(_set_all, chosen, simpler)
    for instruction in module.instructions():
        if isinstance(instruction, ShuffleVector):
            yield from resets(instruction, mask=(0,) * len(instruction.mask))


def _set_all(slots: list[Use], value: Value) -> None:
    for user, index in slots:
        _set(user, index, value)


def _simpler_constants(constant: Value) -> Iterator[Value]:
    type = constant.type
    if isinstance(constant, ConstantInt):
        yield from (ConstantInt(type, number) for number in smaller_numbers(constant.signed))
        return
    if not isinstance(constant, Constant) or constant.is_zero or isinstance(constant, GlobalValue):
        return
    yield surgery.blank(type)
    if (unit := surgery.one(type)) is not None:
        yield unit
    if isinstance(constant, ConstantFloat):
        yield ConstantFloat.of(constant.type, 2.0)
    if isinstance(constant, Undef):
        yield Poison(type)
    if isinstance(constant, ConstantExpr):
        yield from (operand for operand in constant.operands if operand.type is type)
    if isinstance(constant, ConstantAggregate):
        members = constant.operands
        if isinstance(type, VectorType):
            yield from (splat(type, member) for member in list(dict.fromkeys(members))[:4])
        for index, member in enumerate(members[:_EXHAUSTIVE]):
            for simpler in _simpler_constants(member):
                yield aggregate(type, [*members[:index], simpler, *members[index + 1 :]])
