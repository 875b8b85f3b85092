"""Facts that calls to `llvm.assume` state, and where they hold."""

from difftest.ir.calls import Call
from difftest.ir.constants import Poison
from difftest.ir.instructions import Instruction
from difftest.ir.values import Value
from difftest.models.sroa.analysis.effects import bundle_of, falls_through, has_side_effects
from difftest.models.sroa.analysis.intrinsics import intrinsic_of
from difftest.models.sroa.analysis.order import Dominance

_LOOKAHEAD = 15


def holds_at(fact: Instruction, at: Instruction, dominance: Dominance) -> bool:
    """Whether `fact` has been executed by the time of `at`, or is sure to be just after it."""
    if fact.block is not at.block:
        return fact.function is at.function and dominance.dominates(fact, at)
    if dominance.order.precedes(fact, at):
        return True
    here = at
    for _ in range(_LOOKAHEAD - 1):
        if here.next is None or not falls_through(here):
            return False
        here = here.next
        if here is fact:
            return not _only_serves(at, fact)
    return False


def _only_serves(value: Instruction, fact: Instruction) -> bool:
    """Whether `value` is computed just to state `fact`, which must not be used to prove itself."""
    if value in fact.operands:
        return True
    serving: set[Value] = set()
    pending, seen = [fact], set()
    while pending:
        instruction = pending.pop()
        if instruction not in seen and serving.issuperset(instruction.users):
            if instruction is value:
                return True
            if instruction is fact or not (has_side_effects(instruction) or instruction.is_terminator):
                serving.add(instruction)
                pending += [operand for operand in instruction.operands if isinstance(operand, Instruction)]
        seen.add(instruction)
    return False


def is_assumed(condition: Value, at: Instruction, dominance: Dominance) -> bool:
    calls = (user for user in condition.users if isinstance(user, Call))
    return any(intrinsic_of(call) == "assume" and holds_at(call, at, dominance) for call in calls)


def assumed_bundles(value: Value, at: Instruction, dominance: Dominance) -> list[str]:
    """The tags of operand bundles such as `"nonnull"(ptr %value)` that hold at `at`."""
    tags = []
    for user, index in value.uses:
        if isinstance(user, Call) and user.bundle_sizes and intrinsic_of(user) == "assume":
            bundle = bundle_of(user, index)
            if bundle is not None and user.bundles[bundle][1][0] is value and holds_at(user, at, dominance):
                tags.append(user.bundle_sizes[bundle][0])
    return tags


def drop_assumed_use(assume: Instruction, index: int) -> None:
    """Forget what an assume says about one operand, so that it no longer keeps that value alive."""
    assert isinstance(assume, Call)
    bundle = bundle_of(assume, index)
    assert bundle is not None  # Its only argument is an i1, and this operand is a pointer.
    assume.set_operand(index, Poison(assume.operands[index].type))
    assume.bundle_sizes[bundle] = ("ignore", assume.bundle_sizes[bundle][1])
