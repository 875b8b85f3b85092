"""Whether a pointer is known not to be null at some instruction.

When mem2reg removes a load marked `!nonnull`, it keeps that knowledge as an `llvm.assume`, unless the
knowledge can be had anyway. Integers appear here only as the sources of `inttoptr`.
"""

from difftest.ir.attributes import Attributes
from difftest.ir.calls import CallBase
from difftest.ir.constants import Constant, ConstantExpr, ConstantInt
from difftest.ir.datalayout import DataLayout
from difftest.ir.instructions import Branch, Compare, Instruction, Load, Phi, Select, Store
from difftest.ir.metadata import MDNode, Metadata, ValueAsMetadata
from difftest.ir.module import Argument, BasicBlock, GlobalValue
from difftest.ir.types import I1, ArrayType, IntType, PointerType, StructType, Type, member_type
from difftest.ir.values import User, Value
from difftest.models.sroa.analysis.assumptions import assumed_bundles, holds_at
from difftest.models.sroa.analysis.effects import argument_attributes, result_attributes
from difftest.models.sroa.analysis.intrinsics import intrinsic_of
from difftest.models.sroa.analysis.order import Dominance
from difftest.models.sroa.analysis.pointers import Operation, address_space, is_zero, returned_argument
from difftest.models.sroa.analysis.poison import MAX_DEPTH, is_never_poison

_USES_EXAMINED = 20
_SAME_NULLNESS = ("launder.invariant.group", "strip.invariant.group", "abs", "bswap", "bitreverse", "ctpop")


def range_excludes_zero(ranges: Metadata | None) -> bool:
    """Of a `!range` node: pairs of bounds, each of which may wrap around."""
    if not isinstance(ranges, MDNode):
        return False
    mentions = [mention.value for mention in ranges.operands if isinstance(mention, ValueAsMetadata)]
    bounds = [bound.value for bound in mentions if isinstance(bound, ConstantInt)]
    return all(low and (not high or low < high) for low, high in zip(bounds[::2], bounds[1::2], strict=True))


def _outcome_excluding_zero(compare: Value, value: Value) -> bool | None:
    """The result of `compare` that would prove `value` not to be zero, if there is one."""
    if not isinstance(compare, Compare) or compare.opcode != "icmp" or value not in compare.operands:
        return None
    left, right = compare.operands
    predicate, other = compare.predicate, right
    if left is not value:
        predicate, other = predicate.translate(str.maketrans("gl", "lg")), left
    if predicate in ("ugt", "ule"):
        return predicate == "ugt"
    if predicate in ("eq", "ne") and is_zero(other):
        return predicate == "ne"
    if not isinstance(other, ConstantInt):
        return None
    bound = other.signed if predicate[0] == "s" else other.value
    at_zero = {"eq": bound == 0, "ne": bound != 0, "gt": bound < 0, "ge": bound <= 0}
    at_zero |= {"lt": bound > 0, "le": bound >= 0}
    return not at_zero[predicate[-2:]]


def _is_conjunction(user: User) -> bool:
    if not isinstance(user, Instruction) or user.type is not I1:
        return False
    return user.opcode == "and" or (isinstance(user, Select) and is_zero(user.if_false))


class NonNullAnalysis:
    def __init__(self, layout: DataLayout, dominance: Dominance) -> None:
        self.layout = layout
        self.dominance = dominance
        self.null_is_valid = "null_pointer_is_valid" in dominance.function.attributes.function
        # One assume usually answers a run of questions about a value; trying it first saves a search.
        self._last_assume: dict[Value, Instruction] = {}

    def is_non_zero(self, value: Value, at: Instruction, depth: int = 0) -> bool:
        if isinstance(value, GlobalValue):
            absolute = any(kind == "absolute_symbol" for kind, _ in value.metadata)
            return value.linkage != "extern_weak" and not absolute and not address_space(value)
        if isinstance(value, Constant):
            if isinstance(value, ConstantExpr):
                return depth < MAX_DEPTH and self._by_operation(value, at, depth + 1)
            return isinstance(value, ConstantInt) and not value.is_zero
        if depth < MAX_DEPTH:
            if isinstance(value, Argument) and self._by_attributes(value, value.attributes):
                return True
            if isinstance(value, Instruction) and self._by_operation(value, at, depth + 1):
                return True
        return self._by_assumption(value, at) or (depth < MAX_DEPTH and self._by_earlier_use(value, at))

    def _null_traps(self, value: Value) -> bool:
        return isinstance(value.type, PointerType) and not self.null_is_valid and not address_space(value)

    def _by_attributes(self, value: Value, attributes: Attributes) -> bool:
        if "range" in attributes:
            low, high = (int(bound) for bound in str(attributes["range"]).split(" ", 1)[1].split(","))
            return not (low <= 0 < high or high < low <= 0 or 0 < high < low)
        in_memory = any(
            name in attributes for name in ("dereferenceable", "byval", "inalloca", "preallocated")
        )
        return "nonnull" in attributes or (in_memory and self._null_traps(value))

    def _by_operation(self, value: Operation, at: Instruction, depth: int) -> bool:
        match value:
            case Load():
                dereferenceable = "dereferenceable" in value.metadata and self._null_traps(value)
                ranged = range_excludes_zero(value.metadata.get("range"))
                return "nonnull" in value.metadata or dereferenceable or ranged
            case CallBase():
                return self._by_call(value, at, depth)
            case Phi():
                return self._by_phi(value, max(depth, MAX_DEPTH - 1))
            case Select():
                arms = ((value.if_true, True), (value.if_false, False))
                return all(
                    self.is_non_zero(arm, at, depth) or _outcome_excluding_zero(value.condition, arm) is taken
                    for arm, taken in arms
                )
        if value.opcode == "alloca":
            return not address_space(value)
        if value.opcode == "getelementptr":
            return self._by_gep(value, at, depth)
        if value.opcode == "or" or (value.opcode == "add" and "nuw" in value.flags):
            return any(self.is_non_zero(operand, at, depth) for operand in value.operands)
        if value.opcode == "mul" and value.flags:
            return all(self.is_non_zero(operand, at, depth) for operand in value.operands)
        return self._keeps_non_zero(value, at) and self.is_non_zero(value.operands[0], at, depth)

    def _keeps_non_zero(self, value: Operation, at: Instruction) -> bool:
        match value.opcode:
            case "inttoptr" | "ptrtoint":
                return self.layout.size_in_bits(value.operands[0].type) <= self.layout.size_in_bits(
                    value.type
                )
            case "bitcast":
                return isinstance(value.operands[0].type, IntType | PointerType)
            case "trunc" | "shl" | "lshr" | "ashr" | "udiv" | "sdiv":
                return bool(value.flags)
            case "freeze":
                return is_never_poison(value.operands[0], at, self.dominance)
        return value.opcode in ("zext", "sext")

    def _by_call(self, call: CallBase, at: Instruction, depth: int) -> bool:
        if self._by_attributes(call, result_attributes(call)) or range_excludes_zero(
            call.metadata.get("range")
        ):
            return True
        source = call.operands[0] if intrinsic_of(call) in _SAME_NULLNESS else returned_argument(call)
        return source is not None and self.is_non_zero(source, at, depth)

    def _by_phi(self, phi: Phi, depth: int) -> bool:
        return all(
            value is phi
            or _edge_excludes_zero(value, block, phi.parent)
            or self.is_non_zero(value, block.terminator, depth)
            for value, block in phi.incoming
        )

    def _by_gep(self, gep: Operation, at: Instruction, depth: int) -> bool:
        """An offset that cannot wrap leads to null only from null, and only if it is zero."""
        in_object = "inbounds" in gep.flags and self._null_traps(gep)
        if not isinstance(gep.type, PointerType) or not (in_object or "nuw" in gep.flags):
            return False
        if self.is_non_zero(gep.operands[0], at, depth):
            return True
        composite: Type = ArrayType(getattr(gep, "source_type"), 0)  # noqa: B009
        for index in gep.operands[1:]:
            number = index.value if isinstance(index, ConstantInt) else None
            if isinstance(composite, StructType):
                if self.layout.member_offset(composite, number or 0):
                    return True
            elif self.layout.member_offset(composite, 1):
                depth += number is None
                if number or (number is None and depth <= MAX_DEPTH and self.is_non_zero(index, at, depth)):
                    return True
            composite = member_type(composite, number or 0)
        return False

    def _by_assumption(self, value: Value, at: Instruction) -> bool:
        last = self._last_assume.get(value)
        if last is not None and holds_at(last, at, self.dominance):
            return True
        users = value.users
        casts = [user for user in users if isinstance(user, Instruction) and user.opcode == "ptrtoint"]
        for subject in (value, *casts):
            for compare in subject.users:
                if _outcome_excluding_zero(compare, subject):
                    for user in compare.users:
                        assert isinstance(user, Instruction)
                        if intrinsic_of(user) == "assume" and holds_at(user, at, self.dominance):
                            self._last_assume[value] = user
                            return True
        tags = assumed_bundles(value, at, self.dominance)
        return "nonnull" in tags or ("dereferenceable" in tags and self._null_traps(value))

    def _by_earlier_use(self, value: Value, at: Instruction) -> bool:
        for user, index in value.uses[:_USES_EXAMINED]:
            assert isinstance(user, Instruction)
            if self._forbids_zero(user, index) and self.dominance.dominates(user, at):
                return True
            outcome = _outcome_excluding_zero(user, value)
            if outcome is not None and self._is_guarded(user, outcome, at.parent):
                return True
        return False

    def _forbids_zero(self, user: Instruction, index: int) -> bool:
        value = user.operands[index]
        if isinstance(user, Load | Store):
            return user.pointer is value and self._null_traps(value)
        if isinstance(user, CallBase) and index < user.argument_count:
            attributes = argument_attributes(user, index)
            dereferenced = "dereferenceable" in attributes and self._null_traps(value)
            return dereferenced or ("nonnull" in attributes and "noundef" in attributes)
        return index == 1 and user.opcode in ("udiv", "sdiv", "urem", "srem")

    def _is_guarded(self, condition: Instruction, outcome: bool, block: BasicBlock) -> bool:
        """Whether `block` is reached only when `condition` had this outcome."""
        pending, seen = condition.users, set()
        while pending:
            user = pending.pop()
            if outcome and _is_conjunction(user) and user not in seen:
                seen.add(user)
                pending += user.users
            elif isinstance(user, Branch):
                taken, other = user.successors if outcome else reversed(user.successors)
                if taken is not other and self.dominance.edge_dominates(user.parent, taken, block):
                    return True
        return False


def _edge_excludes_zero(value: Value, source: BasicBlock, target: BasicBlock) -> bool:
    branch = source.terminator
    if not isinstance(branch, Branch) or branch.condition is None:
        return False
    if_true, if_false = branch.successors
    return if_true is not if_false and _outcome_excluding_zero(branch.condition, value) is (if_true is target)
