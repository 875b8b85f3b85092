"""What stays true of a loop's counter, however often it is stepped."""

from collections.abc import Callable
from typing import NamedTuple

from difftest.ir.constants import ConstantInt
from difftest.ir.instructions import BinaryOp, Instruction, Phi
from difftest.ir.values import Value
from difftest.models.sroa.analysis.bits import Bits


class Recurrence(NamedTuple):
    """A phi that is `start` at first, and then `step`, which combines the phi with `amount`."""

    start: Value
    step: BinaryOp
    amount: Value


def recurrence_of(phi: Phi) -> Recurrence | None:
    for step, start in (phi.operands, phi.operands[::-1]) if len(phi.operands) == 2 else ():
        if isinstance(step, BinaryOp) and phi in step.operands:
            return Recurrence(start, step, step.operands[step.operands[0] is phi])
    return None


def is_non_zero_recurrence(phi: Phi) -> bool:
    """Whether it starts off zero, and its step cannot take it there."""
    match recurrence_of(phi):
        case Recurrence(ConstantInt() as start, step, amount) if start.value:
            stride = amount.signed if isinstance(amount, ConstantInt) else None
            if step.opcode == "add" and "nuw" not in step.flags:
                return "nsw" in step.flags and stride is not None and (stride < 0) == (start.signed < 0)
            is_lossless = step.opcode in ("add", "shl", "lshr", "ashr") or (step.opcode == "mul" and stride)
            return bool(step.flags and is_lossless)
    return False


def lasting_bits(phi: Phi, width: int, bits_of: Callable[[Value, Instruction], Bits]) -> Bits:
    """The bits of its start that no step can change. `bits_of` asks about a value at an instruction."""
    unknown, recurrence = Bits(width), recurrence_of(phi)
    if recurrence is None:
        return unknown
    start, step, amount = recurrence
    if step.opcode in ("add", "sub", "and", "or", "mul"):
        entry, latch = phi.blocks if phi.operands[0] is start else phi.blocks[::-1]
        first, stride = bits_of(start, entry.terminator), bits_of(amount, latch.terminator)
        return _low_zeros(first).either(_low_zeros(stride)).both(_kept_sign(phi, step, first, stride))
    if step.opcode != "urem" and step.operands[0] is not phi:
        return unknown
    if step.opcode == "shl":
        return _low_zeros(bits_of(start, phi))
    if step.opcode not in ("lshr", "ashr", "udiv", "urem"):
        return unknown
    first = bits_of(start, phi)
    high_ones = _high_zeros(first.inverted()).inverted() if step.opcode == "ashr" else unknown
    return _high_zeros(first).both(high_ones)


def _low_zeros(bits: Bits) -> Bits:
    return Bits(bits.width, (1 << bits.trailing_zeros(bits.most)) - 1)


def _high_zeros(bits: Bits) -> Bits:
    return Bits.between(bits.width, 0, bits.most)


def _kept_sign(phi: Phi, step: BinaryOp, start: Bits, stride: Bits) -> Bits:
    """A step that leads away from zero and cannot overflow never crosses it."""
    if "nsw" not in step.flags or (step.opcode == "sub" and step.operands[0] is not phi):
        return Bits(start.width)
    kept = start.either(stride.inverted() if step.opcode == "sub" else stride)
    return Bits(start.width, kept.zeros & start.sign, 0 if step.opcode == "mul" else kept.ones & start.sign)
