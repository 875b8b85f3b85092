"""Instructions that compute a value from values: arithmetic, comparison, selection, vectors, aggregates.

Here the well-defined arithmetic of `integers` and `floats` meets undef and poison. Bitwise operations follow
undef exactly. After any other, the source's result is unknown in every bit that cannot be shown to be fixed,
and the target's is computed from one of the values that the operands could have.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import product, repeat, starmap
from math import prod
from operator import and_, or_
from typing import Any, Final

from difftest.ir.instructions import Compare, ExtractValue, InsertValue, Instruction, ShuffleVector
from difftest.ir.types import I1
from difftest.semantics.concrete import integers
from difftest.semantics.concrete.machine import Machine
from difftest.semantics.concrete.shapes import Shape
from difftest.semantics.concrete.values import (
    POISON,
    Datum,
    Fuzzy,
    Kind,
    Pointer,
    Settled,
    UndefinedBehaviour,
    either,
    has_poison,
    masks,
    possibilities,
    rules_out,
    scalar,
    signed,
)

INT_ONLY: Final = frozenset((int,))
_DIVISIONS: Final = ("udiv", "sdiv", "urem", "srem")
_MOST_CASES: Final = 512
_SHIFTS: Final = ("shl", "lshr", "ashr")


def lanewise(operation: Callable[..., Datum], *operands: Datum) -> Datum:
    """Apply a scalar operation to each lane. A scalar among vectors goes to all lanes."""
    if list not in map(type, operands):
        return operation(*operands)
    return list(map(operation, *[each if each.__class__ is list else repeat(each) for each in operands]))


def evaluate_lanes(
    machine: Machine, operation: Callable[..., Datum], operands: Sequence[Datum], mask: int, partial: bool
) -> Datum:
    """`evaluate`, lane by lane."""
    if list not in map(type, operands):
        return evaluate(machine, operation, operands, mask, partial)
    rows = zip(*[each if each.__class__ is list else repeat(each) for each in operands], strict=False)
    return [evaluate(machine, operation, row, mask, partial) for row in rows]


def evaluate(
    machine: Machine, operation: Callable[..., Datum], operands: Sequence[Datum], mask: int, partial: bool
) -> Datum:
    """Apply a well-defined operation to any scalars. A `partial` one gives None, poison, for some."""
    if not INT_ONLY.issuperset(map(type, operands)):
        if POISON in operands or any(map(has_poison, operands)):
            return POISON
        if machine.is_source:
            if cases := _cases(machine, operands):
                return _like(_any_of(list(starmap(operation, product(*cases)))), operands)
            return POISON if partial else _like(Settled(0, mask), operands)
        operands = [machine.pick(operand) for operand in operands]
    result = operation(*operands)
    return POISON if result is None else result


def _any_of(results: list[Datum]) -> Datum:
    """One fixed value that stands for all of them. None is poison."""
    if None in results:
        return POISON
    if not INT_ONLY.issuperset(map(type, results)):
        return reduce(either, results)
    always, ever = reduce(and_, results), reduce(or_, results)
    return always if always == ever else Settled(always, always ^ ever, among=frozenset(results))


def _cases(machine: Machine, operands: Sequence[Datum]) -> list[Any]:
    """What each can be, if all together are few."""
    if not machine.guard or len(operands) > 3:
        return []
    cases: list[Any] = [possibilities(operand, machine.world.bits_enumerated) for operand in operands]
    return cases if all(cases) and prod(map(len, cases)) <= _MOST_CASES else []


def _like(result: Datum, operands: Sequence[Datum]) -> Datum:
    """What is computed from undef may differ at each use."""
    is_loose = result.__class__ is Settled and Fuzzy in map(type, operands)
    return Fuzzy(result.bits, result.undef, among=result.among) if is_loose else result


def binary(machine: Machine, instruction: Instruction) -> Datum:
    values = machine.values
    first, second = instruction.operands
    left, right = values[first], values[second]
    if left.__class__ is int and right.__class__ is int:
        own: Any = instruction.type
        result = integers.BINARY[instruction.opcode](left, right, own.bits, instruction.flags)
        return POISON if result is None else result
    opcode, flags = instruction.opcode, instruction.flags
    if (left is POISON or right is POISON) and opcode not in _DIVISIONS:
        return POISON
    shape = machine.shapes[instruction.type].lane
    if left.__class__ is not list:
        return integer_lane(machine, opcode, flags, shape, left, right)
    operation, width = integers.BINARY[opcode], shape.bits
    results = [
        operation(a, b, width, flags)
        if a.__class__ is int and b.__class__ is int
        else integer_lane(machine, opcode, flags, shape, a, b)
        for a, b in zip(left, right, strict=True)
    ]
    return [POISON if result is None else result for result in results] if None in results else results


def integer_lane(
    machine: Machine, opcode: str, flags: frozenset[str], shape: Shape, left: Datum, right: Datum
) -> Datum:
    if left.__class__ is int and right.__class__ is int:
        result = integers.BINARY[opcode](left, right, shape.bits, flags)
        return POISON if result is None else result
    if opcode in _DIVISIONS:
        _check_division(machine, opcode, shape, left, right)
    if left is POISON or right is POISON or has_poison(left) or has_poison(right):
        return POISON
    return _uncertain(machine, opcode, flags, shape, left, right)


def _uncertain(
    machine: Machine, opcode: str, flags: frozenset[str], shape: Shape, left: Datum, right: Datum
) -> Datum:
    """Where an operand has bits that are undef or not known."""

    def operation(left: int, right: int) -> int | None:
        return integers.BINARY[opcode](left, right, shape.bits, flags)

    if opcode in ("add", "sub") and not flags and (moved := _address_arithmetic(opcode, shape, left, right)):
        return moved[0]
    is_bitwise = opcode in ("and", "or", "xor") or (opcode in _SHIFTS and right.__class__ is int)
    is_listed = any(isinstance(getattr(each, "among", None), frozenset) for each in (left, right))
    if is_bitwise and not flags and not (is_listed and _cases(machine, (left, right))):
        if operation(masks(left)[0], masks(right)[0]) is None:
            return POISON
        if opcode != "ashr" or not masks(left)[1] >> shape.bits - 1:
            return settle(_bitwise(opcode, shape, left, right), left, right)
    partial = bool(flags) or (opcode in _SHIFTS and right.__class__ is not int)
    result = evaluate(machine, operation, (left, right), shape.mask, partial)
    if machine.guard and isinstance(result, Fuzzy) and result.undef == shape.mask and not result.among:
        return settle(_partly_known(opcode, shape, left, right), left, right)
    return result


def _partly_known(opcode: str, shape: Shape, left: Datum, right: Datum) -> Datum:
    """The bits of an arithmetic result that unknown bits in its operands cannot reach."""
    (bits, undef, _), (other, other_undef, _) = masks(left), masks(right)
    if opcode in ("udiv", "urem"):
        greatest = (
            (bits | undef) // max(other, 1)
            if opcode == "udiv"
            else min(bits | undef, (other | other_undef) - 1)
        )
        return scalar(0, (1 << greatest.bit_length()) - 1)
    if opcode == "srem" and not other_undef:
        limit = abs(signed(other, shape.bits))
        return Fuzzy(
            0, shape.mask, among=Kind(f"nearer 0 than {limit}", lambda x: abs(signed(x, shape.bits)) < limit)
        )
    if opcode not in ("add", "sub", "mul"):
        return Fuzzy(0, shape.mask)
    unknown = undef | other_undef
    if opcode == "mul":
        unknown = undef * (other | other_undef) | other_undef * (bits | undef)
    result = integers.BINARY[opcode](bits, other, shape.bits, frozenset()) or 0
    return scalar(result, -(unknown & -unknown) & shape.mask)


def settle(result: Datum, *operands: Datum) -> Datum:
    """What is computed from fixed values alone is fixed too."""
    if result.__class__ is Fuzzy and not result.poison and Fuzzy not in map(type, operands):
        return Settled(result.bits, result.undef, among=result.among)
    return result


def _check_division(machine: Machine, opcode: str, shape: Shape, left: Datum, right: Datum) -> None:
    bits, undef, poison = masks(right)
    if poison or not bits:
        raise UndefinedBehaviour("division by zero", right)
    known, unknown, is_poison = masks(left)
    may_be_least = is_poison or ((known | unknown) >> shape.bits - 1 and not known & shape.mask >> 1)
    if (
        opcode[0] == "s"
        and bits | undef == shape.mask
        and (may_be_least if machine.guard else machine.is_source)
    ):
        raise UndefinedBehaviour("signed division overflows", left)


def _address_arithmetic(opcode: str, shape: Shape, left: Datum, right: Datum) -> tuple[Datum] | None:
    """The address of a local is unknown, but not its distance from others in the same object."""
    if left.__class__ is not Settled or left.origin is None:
        return None
    block, offset, via = left.origin
    if right.__class__ is int:
        offset += right if opcode == "add" else -right
        half = 1 << shape.bits - 1
        return (Settled(0, shape.mask, origin=Pointer(block, (offset + half & shape.mask) - half, via)),)
    if opcode == "sub" and right.origin and right.origin.block is block:
        distance = offset - right.origin.offset
        if 0 <= offset <= block.size and 0 <= right.origin.offset <= block.size:
            return (distance & shape.mask,)
    return None


def _bitwise(opcode: str, shape: Shape, left: Datum, right: Datum) -> Datum:
    (bits, undef, _), (other, other_undef, _) = masks(left), masks(right)
    if opcode in _SHIFTS:
        shift, flags = integers.BINARY[opcode], frozenset[str]()
        return scalar(shift(bits, other, shape.bits, flags) or 0, shift(undef, other, shape.bits, flags) or 0)
    if opcode == "and":
        return scalar(bits & other, (undef | other_undef) & (bits | undef) & (other | other_undef))
    if opcode == "or":
        return scalar(bits | other, (undef | other_undef) & ~(bits | other))
    return scalar(bits ^ other, undef | other_undef)


def compare_integers(machine: Machine, instruction: Compare, width: int, left: Datum, right: Datum) -> Datum:
    predicate, flags = instruction.predicate, instruction.flags
    if left.__class__ is int and right.__class__ is int:
        result = integers.compare(predicate, left, right, width, flags)
        return POISON if result is None else result
    if left is POISON or right is POISON:
        return POISON
    return _compare_uncertain(machine, instruction, width, left, right)


def _compare_uncertain(
    machine: Machine, instruction: Compare, width: int, left: Datum, right: Datum
) -> Datum:
    predicate, flags = instruction.predicate, instruction.flags
    (bits, undef, poison), (other, other_undef, other_poison) = masks(left), masks(right)
    if predicate in ("eq", "ne") and not (flags or poison or other_poison):
        if (bits ^ other) & ~(undef | other_undef) or rules_out(left, right) or rules_out(right, left):
            return int(predicate == "ne")
        if not machine.is_source:
            return Fuzzy(0, 1)
    elif machine.guard and not (flags or poison or other_poison):
        flip = (predicate[0] == "s") << width - 1  # Then signed order is unsigned order.
        low, other_low = (bits ^ flip) & ~undef, (other ^ flip) & ~other_undef
        order = integers.ORDERS[predicate[-2:]]
        if order(low, other_low | other_undef) == order(low | undef, other_low):
            return int(order(low | undef, other_low))
        if not machine.is_source:
            return Fuzzy(0, 1)

    def operation(left: int, right: int) -> int | None:
        return integers.compare(predicate, left, right, width, flags)

    return evaluate(machine, operation, (left, right), 1, bool(flags))


def select(machine: Machine, instruction: Instruction) -> Datum:
    """Without its fast-math flags."""
    values, operands = machine.values, instruction.operands
    condition = values[operands[0]]
    if condition.__class__ is int:
        return values[operands[1 if condition else 2]]
    if_true, if_false, shape = values[operands[1]], values[operands[2]], machine.shapes[instruction.type]
    if condition.__class__ is not list:
        return choose(machine, shape, condition, if_true, if_false)
    return [
        (a if lane else b) if lane.__class__ is int else choose(machine, shape.lane, lane, a, b)
        for lane, a, b in zip(condition, if_true, if_false, strict=True)
    ]


def choose(machine: Machine, shape: Shape, condition: Datum, if_true: Datum, if_false: Datum) -> Datum:
    if has_poison(condition):
        return shape.poison()
    if condition.__class__ is int or not machine.is_source:
        return if_true if machine.pick(condition) else if_false
    if machine.guard and shape.is_scalar and not shape.is_pointer:
        return _like(either(if_true, if_false), (condition, if_true, if_false))
    if machine.guard and (condition.__class__ is Settled or if_true == if_false):
        return if_true if if_true == if_false or machine.fork(2, "a condition") else if_false
    return shape.poison() if has_poison(if_true) or has_poison(if_false) else shape.undef()


def freeze(machine: Machine, instruction: Instruction) -> Datum:
    def fix(shape: Shape, lane: Datum) -> Datum:
        if lane.__class__ is not Fuzzy:
            return lane
        unknown = Settled(0, shape.mask) if lane.poison else Settled(lane.bits, lane.undef)
        if machine.is_source:
            return machine.fork(2, "a frozen bit") if machine.guard and instruction.type is I1 else unknown
        bits = machine.pick(Fuzzy(lane.bits, (lane.undef | lane.poison) & shape.mask))
        return Pointer(None, bits) if shape.is_pointer else bits

    return machine.shapes[instruction.type].map(fix, machine.values[instruction.operands[0]])


def _lane_number(machine: Machine, index: Datum, count: int) -> int | None:
    if index.__class__ is not int:
        if index.__class__ is Settled and machine.guard and (cases := possibilities(index)):
            index = cases[machine.fork(len(cases), "an index")]
        elif index.poison or machine.is_source:
            return None
        index = machine.pick(index)
    return int(index) if index < count else None


def extract_element(machine: Machine, instruction: Instruction) -> Datum:
    vector, index = map(machine.values.__getitem__, instruction.operands)
    index = _lane_number(machine, index, len(vector))
    return POISON if index is None else vector[index]


def insert_element(machine: Machine, instruction: Instruction) -> Datum:
    vector, lane, index = map(machine.values.__getitem__, instruction.operands)
    index = _lane_number(machine, index, len(vector))
    return [POISON] * len(vector) if index is None else [*vector[:index], lane, *vector[index + 1 :]]


def shuffle(machine: Machine, instruction: ShuffleVector) -> Datum:
    first, second, *mask = instruction.operands
    lanes = [*machine.values[first], *machine.values[second], POISON]
    if mask:  # A constant expression has it as an operand.
        return [lanes[index if index.__class__ is int else -1] for index in machine.values[mask[0]]]
    result = [lanes[index] for index in instruction.mask]
    return result * machine.shapes.vscale if instruction.type.scalable else result


def extract_value(machine: Machine, instruction: ExtractValue) -> Datum:
    value = machine.values[instruction.operands[0]]
    for index in instruction.indices:
        value = value[index]
    return value


def insert_value(machine: Machine, instruction: InsertValue) -> Datum:
    aggregate, member = instruction.operands
    result = inner = list(machine.values[aggregate])
    for index in instruction.indices[:-1]:
        inner[index] = list(inner[index])
        inner = inner[index]
    inner[instruction.indices[-1]] = machine.values[member]
    return result
