"""Floating-point instructions, with their fast-math flags.

A NaN that the source computes has any sign and payload, and is still known to be a NaN. Flags that let
arithmetic be rewritten change nothing while every number is *modest*; once one is not, the run has leeway.

LLVM 22's LangRef lets `nsz` change the sign of a zero result, and later ones only those of operands
(llvm/llvm-project#180906). So the source may do either, and the target only the second.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from itertools import starmap
from typing import Final

from difftest.ir.instructions import Compare, Instruction
from difftest.ir.types import FLOAT, FloatType, Type
from difftest.semantics.concrete import floats, operations
from difftest.semantics.concrete.floats import Number
from difftest.semantics.concrete.machine import Machine
from difftest.semantics.concrete.operations import INT_ONLY, evaluate, integer_lane, lanewise
from difftest.semantics.concrete.shapes import Shape
from difftest.semantics.concrete.values import POISON, Datum, Settled, possibilities

REWRITES: Final = frozenset(("reassoc", "arcp", "contract", "afn"))
INEXACT: Final = "arithmetic that is not exact, and that may be rearranged"
_EXTREMES: Final = ("minnum", "maxnum", "minimumnum", "maximumnum", "minimum", "maximum")
_SEE_THE_SIGN_OF_ZERO: Final = ("fdiv", "pow", "powi", "atan2", "tgamma")


def fast_math(machine: Machine, flags: frozenset[str], type: Type, value: Datum) -> Datum:
    """`nnan` and `ninf` make a NaN or an infinity poison."""
    if "nnan" not in flags and "ninf" not in flags:
        return value
    if value.__class__ is int and type.__class__ is FloatType:
        return POISON if "n" + floats.classify(type, value)[1:] in flags else value
    return _without(machine, ("nan",) * ("nnan" in flags) + ("inf",) * ("ninf" in flags), type, value)


def _without(machine: Machine, banned: tuple[str, ...], type: Type, value: Datum) -> Datum:
    def check(shape: Shape, lane: Datum) -> Datum:
        if not isinstance(shape.type, FloatType) or (lane.__class__ is not int and not machine.is_source):
            return lane
        cases = possibilities(floats.settle_nan(shape.type, lane))
        return (
            lane if cases and not any(floats.classify(shape.type, x)[1:] in banned for x in cases) else POISON
        )

    return machine.shapes[type].map(check, value)


def any_zero(machine: Machine, shape: Shape, lane: Datum) -> Datum:
    """Under `nsz`, a zero has either sign."""
    sign = 1 << shape.bits - 1
    if not isinstance(shape.type, FloatType) or not machine.guard:
        return lane
    if lane.__class__ is int:
        return (
            lane if lane & ~sign else Settled(0, sign) if machine.is_source else lane ^ machine.choose(sign)
        )
    return (
        lane
        if lane.poison or lane.bits & ~sign or not machine.is_source
        else lane.__class__(0, lane.undef | sign)
    )


def with_flags(machine: Machine, flags: frozenset[str], type: Type, result: Datum) -> Datum:
    result = fast_math(machine, flags, type, result)
    if "nsz" in flags:
        return machine.shapes[type].map(lambda shape, lane: any_zero(machine, shape, lane), result)
    return result


def float_operation(
    machine: Machine,
    name: str,
    flags: frozenset[str],
    types: tuple[Type, Type],
    operands: Sequence[Datum],
    calculate: Callable[[str, Type, Type, Sequence[int]], tuple[int, Number]] = floats.calculate,
) -> Datum:
    """`types` are those of the operands and of the result."""
    given, wanted = types[0].scalar, types[1].scalar
    shape, is_source = machine.shapes[wanted], machine.is_source
    if machine.has_loose_maths and is_source:
        flags |= {"reassoc"}
    may_be_rewritten = not REWRITES.isdisjoint(flags) and name not in _EXTREMES

    def operation(*lanes: int) -> Datum:
        bits, number = calculate(name, given, wanted, lanes)
        step = given, wanted, lanes, number
        if may_be_rewritten and not machine.leeway:
            # LLVM takes one operation's flags as leave to rewrite those that feed it too.
            steps = [step, *filter(None, map(machine.calculations.get, lanes))]
            machine.leeway = "" if all(starmap(_are_modest, steps)) else INEXACT
        machine.calculations[bits] = step
        if machine.flushes_denormals or machine.has_loose_maths:
            _note_leeway(machine, wanted, [bits])
            _note_leeway(machine, given, lanes)
        return _all_that_it_may_be(name, given, shape, lanes, bits, number) if is_source else bits

    sees_sign = "nsz" in flags and (name in _SEE_THE_SIGN_OF_ZERO or not is_source)

    def lane(*lanes: Datum) -> Datum:
        if not sees_sign and INT_ONLY.issuperset(map(type, lanes)):
            return operation(*lanes)
        if is_source:
            lanes = tuple(floats.settle_nan(given, each) for each in lanes)
        if sees_sign:
            lanes = tuple(any_zero(machine, machine.shapes[given], each) for each in lanes)
        return evaluate(machine, operation, lanes, shape.mask, False)

    if not flags:
        return lanewise(lane, *operands)
    result = lanewise(lane, *[fast_math(machine, flags, types[0], operand) for operand in operands])
    if not is_source:
        return fast_math(machine, flags, types[1], result)
    return with_flags(machine, flags | {"nsz"} if "reassoc" in flags else flags, types[1], result)


def _note_leeway(machine: Machine, type: Type, numbers: Sequence[int]) -> None:
    """For those in one operation."""
    classes = [floats.classify(type, bits) for bits in numbers]
    kinds = {name[1:] for name in classes}
    if "sub" in kinds and ("float" if type is FLOAT else "other") in machine.flushes_denormals:
        machine.leeway = "denormals, which may be flushed to zero"
    if machine.has_loose_maths and ("nan" in kinds or "inf" in kinds or "nzero" in classes):
        machine.leeway = "attributes that loosen floating-point arithmetic"


def _are_modest(given: Type, wanted: Type, lanes: Sequence[int], result: Number) -> bool:
    numbers = [result, *[floats.value_of(given, lane) for lane in lanes]]
    return all(map(partial(floats.is_modest, wanted), numbers))


def _all_that_it_may_be(
    name: str, given: Type, shape: Shape, lanes: Sequence[int], bits: int, number: Number
) -> Datum:
    if number == number and name not in _EXTREMES and name != "pow":
        return bits
    classes, sign = {floats.classify(given, lane) for lane in lanes}, 1 << shape.bits - 1
    if number == number:
        if "snan" in classes and name in ("minnum", "maxnum", "pow"):
            return Settled(0, shape.mask)
        return Settled(0, sign) if classes == {"pzero", "nzero"} and name in ("minnum", "maxnum") else bits
    # A signalling operand may come through as it is, and then no one bit of the payload is sure to be set.
    unspecified = sign | floats.quiet_bit(shape.type) * (2 if "snan" in classes else 1) - 1
    return Settled(bits & ~unspecified, unspecified, among=floats.nans(shape.type))


def float_instruction(machine: Machine, instruction: Instruction) -> Datum:
    operands = [machine.values[operand] for operand in instruction.operands]
    types = instruction.operands[0].type, instruction.type
    return float_operation(machine, instruction.opcode, instruction.flags, types, operands)


def change_sign(
    machine: Machine, instruction: Instruction, opcode: str, value: Datum, other: Datum = None
) -> Datum:
    """fneg, fabs and copysign touch only the sign bit, even of a NaN."""
    type, flags = instruction.type, instruction.flags
    shape = machine.shapes[type].lane
    floats.quiet_bit(shape.type)  # Declines ppc_fp128, which has two signs.
    sign = 1 << shape.bits - 1
    if machine.has_loose_maths and machine.is_source:
        flags |= {"nsz", "nnan"}

    def apply(opcode: str, left: Datum, right: Datum) -> Datum:
        return lanewise(lambda a, b: integer_lane(machine, opcode, frozenset(), shape, a, b), left, right)

    if not machine.is_source:
        value, flags = with_flags(machine, flags & {"nsz"}, type, value), flags - {"nsz"}
    result = apply("xor", value, sign) if opcode == "fneg" else apply("and", value, sign - 1)
    if opcode == "copysign":
        other = (with_flags if machine.is_source else fast_math)(machine, flags, type, other)
        result = apply("or", result, apply("and", other, sign))
    return with_flags(machine, flags, type, result)


def negate(machine: Machine, instruction: Instruction) -> Datum:
    return change_sign(machine, instruction, "fneg", machine.values[instruction.operands[0]])


def compare(machine: Machine, instruction: Compare) -> Datum:
    type = instruction.operands[0].type
    scalar = type.scalar

    def operation(left: int, right: int) -> int:
        if machine.flushes_denormals or machine.has_loose_maths:
            _note_leeway(machine, scalar, [left, right])
        return int(
            floats.compare(
                instruction.predicate, floats.value_of(scalar, left), floats.value_of(scalar, right)
            )
        )

    def lane(*lanes: Datum) -> Datum:
        return evaluate(machine, operation, [floats.settle_nan(scalar, each) for each in lanes], 1, False)

    return lanewise(
        lane,
        *(fast_math(machine, instruction.flags, type, machine.values[x]) for x in instruction.operands[:2]),
    )


def select(machine: Machine, instruction: Instruction) -> Datum:
    result = operations.select(machine, instruction)
    return with_flags(machine, instruction.flags, instruction.type, result) if instruction.flags else result


def phi(machine: Machine, instruction: Instruction) -> Datum:
    """The machine has already chosen the value; this applies the flags."""
    return with_flags(machine, instruction.flags, instruction.type, machine.values[instruction])
