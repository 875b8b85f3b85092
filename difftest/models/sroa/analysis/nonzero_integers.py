"""Whether the result of integer arithmetic cannot be zero. This matters where `inttoptr` makes a pointer."""

from collections.abc import Callable
from dataclasses import dataclass

from difftest.ir.constants import ConstantInt
from difftest.ir.instructions import Select
from difftest.ir.values import Value
from difftest.models.sroa.analysis.bits import Bits, add
from difftest.models.sroa.analysis.intrinsics import intrinsic_of
from difftest.models.sroa.analysis.pointers import Operation, is_zero

_ZERO_ONLY_FROM_ZERO = ("zext", "sext", "abs", "bswap", "bitreverse", "ctpop", "ushl.sat", "sshl.sat")


@dataclass(frozen=True)
class IntegerQuestion:
    """What can be asked about the operands, at one place in the program."""

    non_zero: Callable[[Value], bool]
    bits: Callable[[Value], Bits]

    def answer(self, value: Operation) -> bool | None:
        """None where there is no rule, and only the result's known bits can tell."""
        name = intrinsic_of(value) or value.opcode
        left, right = value.operands[0], value.operands[min(1, len(value.operands) - 1)]
        if name in _ZERO_ONLY_FROM_ZERO or (
            value.flags and name in ("trunc", "shl", "lshr", "ashr", "udiv", "sdiv")
        ):
            return self.non_zero(left)
        match name:
            case "or" | "umax" | "uadd.sat":
                return (
                    self.non_zero(right)
                    or self.non_zero(left)
                    or (name == "or" and self._differ(left, right))
                )
            case "umin":
                return self.non_zero(left) and self.non_zero(right)
            case "xor" | "sub":
                return (is_zero(left) and self.non_zero(right)) or self._differ(left, right)
            case "add":
                return self._sum(left, right, value.flags)
            case "mul":
                return (
                    self.non_zero(left) and self.non_zero(right)
                    if value.flags
                    else self._product(left, right)
                )
            case "shl" | "lshr" | "ashr":
                return self._shift(name, left, right)
            case "udiv":
                return self.bits(left).ones >= max(self.bits(right).most, 1)
            case "ctlz":
                return self.bits(left).is_non_negative
            case "cttz":
                return bool(self.bits(left).zeros & 1)
        return True if name == "vscale" else None

    def _differ(self, left: Value, right: Value, selects_left: int = 4) -> bool:
        if left is right:
            return False
        first, second = self.bits(left), self.bits(right)
        if first.zeros & second.ones or first.ones & second.zeros:
            return True
        for one, other in ((left, right), (right, left)):
            if isinstance(one, Select):
                if selects_left and all(
                    self._differ(arm, other, selects_left - 1) for arm in one.operands[1:]
                ):
                    return True
            elif isinstance(one, Operation) and other in one.operands and self._alters(one, other):
                return True
        return False

    def _alters(self, result: Operation, source: Value) -> bool:
        step = result.operands[-1] if result.operands[0] is source else result.operands[0]
        if result.opcode in ("add", "xor") or "disjoint" in result.flags:
            return self.non_zero(step)
        scales = result.opcode in ("mul", "shl") and result.flags and result.operands[0] is source
        least = 2 if result.opcode == "mul" else 1
        return (
            bool(scales) and isinstance(step, ConstantInt) and step.value >= least and self.non_zero(source)
        )

    def _sum(self, left: Value, right: Value, flags: frozenset[str]) -> bool:
        first, second = self.bits(left), self.bits(right)
        if "nuw" in flags or (first.is_non_negative and second.is_non_negative):
            return self.non_zero(right) or self.non_zero(left)
        if first.is_negative and second.is_negative and (first.ones | second.ones) != first.sign:
            return True
        return bool(add(first, second, flags).ones) or any(
            one.is_non_negative and other.is_constant and other.ones == other.sign
            for one, other in ((first, second), (second, first))
        )

    def _product(self, left: Value, right: Value) -> bool:
        first, second = self.bits(left), self.bits(right)
        if (first.ones | second.ones) & 1:
            return self.non_zero(right if first.ones & 1 else left)
        return first.trailing_zeros(first.ones) + second.trailing_zeros(second.ones) < first.width

    def _shift(self, opcode: str, source: Value, amount: Value) -> bool:
        """Either a bit that is set must stay, or only zeros can be shifted out."""
        bits, most = self.bits(source), self.bits(amount).most
        if bits.ones & (1 if opcode == "shl" else bits.sign):
            return True
        if most >= bits.width or not (bits.zeros | bits.ones):
            return False
        lost = bits.most >> bits.width - most if opcode == "shl" else bits.most % (1 << most)
        return bool(bits.shifted(opcode, most).ones) or (not lost and self.non_zero(source))
