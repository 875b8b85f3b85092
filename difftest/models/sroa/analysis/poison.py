"""Whether a value is sure not to be poison.

mem2reg would like to replace `phi [x, undef]` by `x`. Poison is worse than undef, so it may do that only
when `x` is not poison: because of how `x` is computed, or because the program would already have
undefined behaviour if it were.
"""

from collections.abc import Iterator

from difftest.ir.attributes import Attributes
from difftest.ir.calls import CallBase, CallBranch
from difftest.ir.constants import (
    Constant,
    ConstantAggregate,
    ConstantExpr,
    ConstantFloat,
    ConstantInt,
    ConstantSplat,
    ConstantZero,
    Poison,
    Undef,
    member_of,
)
from difftest.ir.instructions import (
    CAST_OPCODES,
    FLOAT_OPCODES,
    INTEGER_OPCODES,
    Alloca,
    Branch,
    InsertElement,
    Instruction,
    Load,
    MemoryAccess,
    Phi,
    Return,
    ShuffleVector,
    Switch,
)
from difftest.ir.module import Argument, Function, GlobalValue, GlobalVariable
from difftest.ir.types import IntType, PointerType, VectorType, member_count
from difftest.ir.values import Value
from difftest.models.sroa.analysis.assumptions import assumed_bundles
from difftest.models.sroa.analysis.effects import (
    argument_attributes,
    falls_through,
    first_non_phi,
    function_attributes,
    result_attributes,
)
from difftest.models.sroa.analysis.intrinsics import PROPAGATE_POISON, intrinsic_of
from difftest.models.sroa.analysis.order import Dominance
from difftest.models.sroa.analysis.pointers import Operation, is_zero, strip_casts

MAX_DEPTH = 6
_SCAN_LIMIT = 31
_WELL_DEFINED = frozenset({"noundef", "dereferenceable", "dereferenceable_or_null"})
_POISON_FLAGS = frozenset({"nsw", "nuw", "nusw", "inbounds", "exact", "disjoint", "nneg", "samesign"}).union(
    {"nnan", "ninf"}
)
_POISON_ANNOTATIONS = frozenset({"range", "nonnull", "align", "nofpclass"})
_PROPAGATING = frozenset(
    {*INTEGER_OPCODES, *FLOAT_OPCODES, *CAST_OPCODES, "fneg", "icmp", "fcmp", "getelementptr"}
)
_NEVER_CREATING = (_PROPAGATING | {"phi", "select", "extractvalue", "insertvalue"}).difference(
    {"fptosi", "fptoui", "addrspacecast"}
)


def is_never_poison(
    value: Value, at: Instruction | None = None, dominance: Dominance | None = None, depth: int = 0
) -> bool:
    """With `dominance`, what the program has done on its way to `at` counts too."""
    if depth >= MAX_DEPTH:
        return False
    if (verdict := _by_kind(value)) is not None:
        return verdict
    if isinstance(value, Operation) and not _can_create_poison(value):
        inputs = _inputs(value, at)
        if all(is_never_poison(operand, place, dominance, depth + 1) for operand, place in inputs):
            return True
    if isinstance(value, Instruction | Argument) and _poison_would_be_fatal(value):
        return True
    if at is None or dominance is None or not dominance.tree.is_reachable(at.parent):
        return False
    return _was_branched_on(value, at, dominance) or "noundef" in assumed_bundles(value, at, dominance)


def _is_well_defined(attributes: Attributes) -> bool:
    return not _WELL_DEFINED.isdisjoint(attributes)


def _by_kind(value: Value) -> bool | None:
    """The answer, where it takes no search."""
    match value:
        case Undef():
            return not isinstance(value, Poison)
        case ConstantInt() | ConstantFloat():
            return True
        case ConstantZero():
            return isinstance(value.type, PointerType | VectorType)
        case ConstantAggregate() | ConstantSplat() if isinstance(value.type, VectorType):
            return not any(isinstance(lane, Poison | ConstantExpr) for lane in value.operands)
        case Argument() if _is_well_defined(value.attributes):
            return True
        case CallBase() if _is_well_defined(result_attributes(value)):
            return True
        case Load() if not _WELL_DEFINED.isdisjoint(value.metadata):
            return True
        case Instruction(opcode="freeze"):
            return True
    if isinstance(value.type, PointerType):
        base = strip_casts(value)
        if base.type is value.type and isinstance(base, Alloca | GlobalVariable | Function | ConstantZero):
            return True
    return None if isinstance(value, Operation | Argument | GlobalValue) else False


def _inputs(value: Operation, at: Instruction | None) -> list[tuple[Value, Instruction | None]]:
    if isinstance(value, Phi):
        return [(operand, block.terminator) for operand, block in value.incoming if operand is not value]
    if isinstance(value, ShuffleVector) and not any(value.mask):
        source = value.operands[0]
        if isinstance(source, InsertElement) and is_zero(source.operands[2]):
            return [(source.operands[1], at)]
    return [(operand, at) for operand in value.operands]


def _can_create_poison(value: Operation) -> bool:
    """Whether the result may be poison although no operand is."""
    if not _POISON_FLAGS.isdisjoint(value.flags):
        return True
    if isinstance(value, Instruction) and not _POISON_ANNOTATIONS.isdisjoint(value.metadata):
        return True
    if isinstance(value, CallBase):
        return _call_can_create_poison(value)
    match value.opcode:
        case "shl" | "lshr" | "ashr":
            return not _is_valid_shift(value.operands[1])
        case "insertelement" | "extractelement":
            index = value.operands[-1]
            return not isinstance(index, ConstantInt) or index.value >= member_count(value.operands[0].type)
        case "shufflevector":
            return not isinstance(value, ShuffleVector) or -1 in value.mask
    return value.opcode not in _NEVER_CREATING


def _call_can_create_poison(call: CallBase) -> bool:
    if not _POISON_ANNOTATIONS.isdisjoint(call.attributes.result):
        return True
    match intrinsic_of(call):
        case "ctlz" | "cttz" | "abs":
            return not is_zero(call.operands[1])
        case "sshl.sat" | "ushl.sat":
            return not _is_valid_shift(call.operands[1])
    return "nocreateundeforpoison" not in function_attributes(call)


def _is_valid_shift(amount: Value) -> bool:
    lane_type = amount.type.scalar
    if not isinstance(amount, Constant) or not isinstance(lane_type, IntType) or amount.type.is_scalable:
        return False
    lanes = [member_of(amount, index) for index in range(member_count(amount.type))] or [amount]
    return all(isinstance(lane, ConstantInt) and lane.value < lane_type.bits for lane in lanes)


def _propagating_operands(user: Instruction) -> list[Value]:
    """The operands whose poison makes the result poison."""
    if user.opcode == "select":
        return user.operands[:1]
    return user.operands if user.opcode in _PROPAGATING or intrinsic_of(user) in PROPAGATE_POISON else []


def _strict_operands(user: Instruction) -> list[Value]:
    """The operands whose poison is undefined behaviour."""
    match user:
        case MemoryAccess():
            return [user.pointer]
        case CallBase() if not isinstance(user, CallBranch):
            arguments = enumerate(user.arguments)
            strict = [
                value for index, value in arguments if _is_well_defined(argument_attributes(user, index))
            ]
            return [user.callee, *strict]
        case Return():
            return user.operands if "noundef" in user.function.attributes.result else []
        case Branch() | Switch():
            return user.operands[:1]
    return user.operands[1:] if user.opcode in ("udiv", "sdiv", "urem", "srem") else []


def _sure_to_follow(value: Instruction | Argument) -> Iterator[Instruction]:
    """The instructions after a definition, along unconditional edges."""
    block = value.parent if isinstance(value, Instruction) else value.function.entry
    instruction = value.next if isinstance(value, Instruction) else block.first
    seen = {block}
    while True:
        while instruction is not None:
            yield instruction
            if not falls_through(instruction):
                return
            instruction = instruction.next
        successors = block.successors
        if len(successors) != 1 or successors[0] in seen:
            return
        block = successors[0]
        seen.add(block)
        instruction = first_non_phi(block)


def _poison_would_be_fatal(value: Instruction | Argument) -> bool:
    tainted: set[Value] = {value}
    for _, user in zip(range(_SCAN_LIMIT), _sure_to_follow(value), strict=False):
        if tainted.isdisjoint(user.operands):
            continue
        if not tainted.isdisjoint(_strict_operands(user)):
            return True
        both_arms = user.opcode == "select" and tainted.issuperset(user.operands[1:])
        if both_arms or not tainted.isdisjoint(_propagating_operands(user)):
            tainted.add(user)
    return False


def _was_branched_on(value: Value, at: Instruction, dominance: Dominance) -> bool:
    users = [user for user in value.users if isinstance(user, Instruction)]
    conditions = [value, *(user for user in users if value in _propagating_operands(user))]
    return any(
        isinstance(branch, Branch | Switch)
        and branch.operands[0] is condition
        and branch.block is not at.block
        and branch.function is at.function
        and dominance.tree.dominates(branch.parent, at.parent)
        for condition in conditions
        for branch in condition.users
    )
