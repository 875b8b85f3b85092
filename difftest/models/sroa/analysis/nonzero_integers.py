"""Whether the result of integer arithmetic cannot be zero. This matters where `inttoptr` makes a pointer."""

from collections.abc import Callable
from dataclasses import dataclass

from difftest.ir.constants import ConstantInt
from difftest.ir.instructions import BinaryOp, Cast, Compare, Select
from difftest.ir.values import Value
from difftest.models.sroa.analysis.bits import Bits, add
from difftest.models.sroa.analysis.intrinsics import intrinsic_of
from difftest.models.sroa.analysis.pointers import Operation, is_zero

_ZERO_ONLY_FROM_ZERO = ("zext", "sext", "abs", "bswap", "bitreverse", "ctpop", "ushl.sat", "sshl.sat")
_COMBINING = ("add", "sub", "or", "xor", "umax", "uadd.sat", "sadd.sat", "ssub.sat")


def _tests_for_zero(flag: Value, value: Value) -> bool:
    """Whether `flag` is `value == 0`, extended. Then exactly one of the two is zero."""
    test = flag.operands[0] if isinstance(flag, Cast) and flag.opcode in ("zext", "sext") else None
    if not isinstance(test, Compare) or test.predicate != "eq":
        return False
    return test.operands[0] is value and is_zero(test.operands[1])


def _is_power_of_two(value: Value) -> bool:
    """A constant with one bit set, or such a bit shifted in a way that cannot lose it."""
    if isinstance(value, BinaryOp) and isinstance(start := value.operands[0], ConstantInt):
        far_end = {"shl": 1, "lshr": 1 << start.type.bits - 1}.get(value.opcode)
        return (
            far_end is not None
            and start.value.bit_count() == 1
            and bool(start.value == far_end or value.flags)
        )
    return isinstance(value, ConstantInt) and value.value.bit_count() == 1


def _distinguishing_operands(left: Value, right: Value) -> tuple[Value, Value] | None:
    """If one reversible operation gave both: the two operands that must differ for the results to."""
    if (
        not (isinstance(left, BinaryOp | Cast) and isinstance(right, BinaryOp | Cast))
        or left.opcode != right.opcode
    ):
        return None
    opcode, flags, ours, theirs = left.opcode, left.flags & right.flags, left.operands, right.operands
    if opcode in ("zext", "sext"):
        return (ours[0], theirs[0]) if ours[0].type is theirs[0].type else None
    if opcode in ("add", "xor") or "disjoint" in flags:
        shared = [(0, 0), (0, 1), (1, 0), (1, 1)]
    elif opcode == "sub":
        shared = [(0, 0), (1, 1)]
    else:
        scales = opcode == "mul" and isinstance(ours[1], ConstantInt) and ours[1].value
        shared = [(1, 1)] if flags and (scales or opcode in ("shl", "lshr", "ashr")) else []
    return next(((ours[1 - a], theirs[1 - b]) for a, b in shared if ours[a] is theirs[b]), None)


@dataclass(frozen=True)
class IntegerQuestion:
    """What can be asked about the operands, at one place in the program."""

    non_zero: Callable[[Value], bool]
    bits: Callable[[Value], Bits]
    assumed_unequal: Callable[[Value, Value], bool]

    def answer(self, value: Operation) -> bool | None:
        """None where there is no rule, and only the result's known bits can tell."""
        name = intrinsic_of(value) or value.opcode
        left, right = value.operands[0], value.operands[min(1, len(value.operands) - 1)]
        if name in _ZERO_ONLY_FROM_ZERO or (
            value.flags and name in ("trunc", "shl", "lshr", "ashr", "udiv", "sdiv")
        ):
            return self.non_zero(left)
        if name in _COMBINING and (_tests_for_zero(left, right) or _tests_for_zero(right, left)):
            return True
        match name:
            case "or" | "umax" | "uadd.sat":
                return (
                    self.non_zero(right)
                    or self.non_zero(left)
                    or (name == "or" and self._differ(left, right))
                )
            case "umin":
                return self.non_zero(left) and self.non_zero(right)
            case "smax" | "smin":
                return self._signed_extreme(name, left, right)
            case "fshl" | "fshr" if left is right:
                return self.non_zero(left)
            case "sadd.sat":
                return self._sum(left, right, frozenset({"nsw"}))
            case "xor" | "sub" | "ssub.sat":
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

    def _signed_extreme(self, name: str, left: Value, right: Value) -> bool:
        for operand in (left, right):
            bits = self.bits(operand)
            if bits.is_negative if name == "smin" else bits.is_non_negative and self.non_zero(operand):
                return True
        return self.non_zero(left) and self.non_zero(right)

    def _differ(self, left: Value, right: Value, steps_left: int = 4) -> bool:
        if left is right:
            return False
        if (
            steps_left
            and (sources := _distinguishing_operands(left, right))
            and self._differ(*sources, steps_left - 1)
        ):
            return True
        first, second = self.bits(left), self.bits(right)
        if first.zeros & second.ones or first.ones & second.zeros:
            return True
        for one, other in ((left, right), (right, left)):
            if isinstance(one, Select):
                if steps_left and all(self._differ(arm, other, steps_left - 1) for arm in one.operands[1:]):
                    return True
            elif isinstance(one, Operation) and other in one.operands and self._alters(one, other):
                return True
        return self.assumed_unequal(left, right) or self.assumed_unequal(right, left)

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
            bits.is_non_negative and _is_power_of_two(other)
            for bits, other in ((first, right), (second, left))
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
