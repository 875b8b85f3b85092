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
    run = [at]
    while len(run) < _LOOKAHEAD and (following := run[-1].next) and falls_through(run[-1]):
        if following is fact:
            return not _only_serves(run, fact)
        run.append(following)
    return False


def _only_serves(run: list[Instruction], fact: Instruction) -> bool:
    """Whether the first of the instructions that lead up to `fact` is computed just to state it."""
    serving: set[Value] = set() if fact.use_count else {fact}
    for instruction in reversed(run):
        users = instruction.users
        if users and serving.issuperset(users) and not has_side_effects(instruction):
            serving.add(instruction)
    return run[0] in serving or run[0] in fact.operands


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
