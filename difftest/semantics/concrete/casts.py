"""The cast instructions."""

from __future__ import annotations

import math
from functools import partial
from typing import Any

from difftest.ir.floats import double_bits
from difftest.ir.instructions import Instruction
from difftest.ir.types import DOUBLE, PTR
from difftest.semantics.concrete import floats, integers
from difftest.semantics.concrete.machine import Machine
from difftest.semantics.concrete.operations import INT_ONLY, evaluate, evaluate_lanes, lanewise, settle
from difftest.semantics.concrete.pointers import null_is_valid
from difftest.semantics.concrete.shapes import Shape
from difftest.semantics.concrete.values import (
    NOT_ZERO,
    POISON,
    Datum,
    Fuzzy,
    Kind,
    Pointer,
    Settled,
    scalar,
    signed,
)


def _lanes(machine: Machine, instruction: Instruction) -> tuple[Datum, Shape, Shape]:
    """The operand, and the shapes of a lane before and after."""
    operand, shapes = instruction.operands[0], machine.shapes
    return machine.values[operand], shapes[operand.type].lane, shapes[instruction.type].lane


def _fit(value: Datum, shape: Shape, old: Shape) -> Datum:
    """Truncate or zero-extend, bit by bit."""
    if value.__class__ is int:
        return value & shape.mask
    if value.poison:
        return POISON
    if shape.bits == old.bits:
        return value
    mask = shape.mask & old.mask
    return settle(scalar(value.bits & mask, value.undef & mask), value)


def resize(machine: Machine, instruction: Instruction) -> Datum:
    """trunc, zext and sext."""
    operand: Any = instruction.operands[0]
    opcode, flags, value = instruction.opcode, instruction.flags, machine.values[operand]
    if value.__class__ is int:
        own: Any = instruction.type
        result = integers.resize(opcode, value, operand.type.bits, own.bits, flags)
        return POISON if result is None else result
    _, old, new = _lanes(machine, instruction)
    if value.__class__ is list and INT_ONLY.issuperset(map(type, value)):
        results = [integers.resize(opcode, lane, old.bits, new.bits, flags) for lane in value]
        return [POISON if result is None else result for result in results]
    return _resize_uncertain(machine, instruction, value, old, new)


def _resize_uncertain(
    machine: Machine, instruction: Instruction, value: Datum, old: Shape, new: Shape
) -> Datum:
    opcode, flags = instruction.opcode, instruction.flags

    def operation(bits: int) -> int | None:
        return integers.resize(opcode, bits, old.bits, new.bits, flags)

    def convert(lane: Datum) -> Datum:
        if opcode != "sext" and not flags:
            return _fit(lane, new, old)
        if (
            machine.guard
            and not flags
            and isinstance(lane, Fuzzy)
            and not lane.poison
            and not lane.undef >> old.bits - 1
        ):
            return settle(scalar(operation(lane.bits) or 0, lane.undef), lane)
        return evaluate(machine, operation, (lane,), new.mask, bool(flags))

    return lanewise(convert, value)


def bitcast(machine: Machine, instruction: Instruction) -> Datum:
    operand = instruction.operands[0]
    value, old, new = machine.values[operand], machine.shapes[operand.type], machine.shapes[instruction.type]
    lanes = value if old.is_vector else [value]
    if old.count != new.count:
        joined = machine.memory.join(lanes, old.lane.bits)
        pieces = machine.memory.split(*joined, new)
        lanes = [settle(piece, *lanes) for piece in pieces] if machine.is_source else pieces
    return lanes if new.is_vector else lanes[0]


def float_to_integer(machine: Machine, instruction: Instruction) -> Datum:
    value, old, new = _lanes(machine, instruction)

    def operation(bits: int) -> int | None:
        number = floats.value_of(old.type, bits)
        if floats.is_nan(number) or floats.is_infinite(number):
            return None
        whole = math.trunc(number)
        fits = (
            integers.fits_signed(whole, new.bits) if instruction.opcode == "fptosi" else not whole >> new.bits
        )
        return whole & new.mask if fits else None

    return evaluate_lanes(machine, operation, [value], new.mask, True)


def integer_to_float(machine: Machine, instruction: Instruction) -> Datum:
    value, old, new = _lanes(machine, instruction)
    flags = instruction.flags

    def operation(bits: int) -> int | None:
        if "nneg" in flags and bits >> old.bits - 1:
            return None
        number = signed(bits, old.bits) if instruction.opcode == "sitofp" else bits
        if abs(number) < 1 << 53:
            return floats.calculate("fptrunc", DOUBLE, new.type, [double_bits(float(number))])[0]
        return floats.encode(new.type, floats.from_integer(number))

    def lane(given: Datum) -> Datum:
        result = evaluate(machine, operation, [given], new.mask, bool(flags))
        if result.__class__ is not int and not (result.poison or result.among):
            result.among = Kind("a whole number", partial(floats.is_whole, new.type))
        return result

    return lanewise(lane, value)


def _address_of_local(site: Instruction, pointer: Pointer, shape: Shape) -> Settled:
    """All that is sure wherever it lies."""
    block, offset, _ = pointer
    assert block is not None
    known, is_inside = block.align - 1 & shape.mask >> 1, 0 <= offset < block.size
    among = NOT_ZERO if is_inside and not null_is_valid(site) and shape.type is PTR else None
    return Settled(offset & known, shape.mask ^ known, origin=pointer, among=among)


def pointer_to_integer(machine: Machine, instruction: Instruction) -> Datum:
    value, old, new = _lanes(machine, instruction)

    def convert(lane: Datum) -> Datum:
        if lane.__class__ is Pointer:
            if machine.guard and lane.block:
                machine.guard.exposed[lane.block] = None
            machine.note_capture(lane)
            lane = machine.memory.address(lane, old)
            if machine.guard and lane.__class__ is Settled and lane.origin:
                lane = _address_of_local(instruction, lane.origin, old)
            if instruction.opcode == "ptrtoaddr" and lane.__class__ is int:
                lane &= (1 << old.index_bits) - 1
        return _fit(lane, new, old)

    return lanewise(convert, value)


def integer_to_pointer(machine: Machine, instruction: Instruction) -> Datum:
    value, old, new = _lanes(machine, instruction)

    def convert(lane: Datum) -> Datum:
        lane = _fit(lane, new, old)
        if lane.__class__ is Settled and lane.origin:
            return lane.origin
        return Pointer(None, lane) if lane.__class__ is int else lane

    return lanewise(convert, value)


def change_address_space(machine: Machine, instruction: Instruction) -> Datum:
    """What this does to an address is the target's affair. Here all address spaces share one memory."""
    value, old, new = _lanes(machine, instruction)
    machine.doubts["addrspacecast, whose meaning depends on the target"] = None

    def convert(lane: Datum) -> Datum:
        if lane.__class__ is not Pointer:
            return POISON if lane.poison else new.undef()
        lane = machine.memory.resolve(lane)
        return lane if lane.block else Pointer(None, lane.offset & new.mask & old.mask)

    return lanewise(convert, value)
