"""Near misses of a peephole: mutations that leave most of a pattern for a rewrite to match."""

from difftest.ir.calls import Call
from difftest.ir.constants import ConstantAggregate, ConstantFloat, ConstantInt, Poison, aggregate, splat
from difftest.ir.instructions import BinaryOp, Compare, Instruction, ShuffleVector
from difftest.ir.types import FloatType, IntType, VectorType
from generators.mutate.subject import Subject

_SIBLING_INTRINSICS = (
    ("smin", "smax", "umin", "umax", "uadd.sat", "usub.sat", "sadd.sat", "ssub.sat"),
    ("ctlz", "cttz", "abs"),
    ("ctpop", "bitreverse"),
    ("fshl", "fshr"),
    ("scmp", "ucmp"),
    tuple(f"{sign}{name}.with.overflow" for name in ("add", "sub", "mul") for sign in "us"),
    ("minnum", "maxnum", "minimum", "maximum", "copysign"),
    ("fabs", "sqrt", "floor", "ceil", "trunc", "round", "roundeven"),
    tuple(f"vector.reduce.{name}" for name in ("add", "mul", "and", "or", "xor", "smin", "umax")),
)
_FAMILIES = {f"llvm.{name}": family for family in _SIBLING_INTRINSICS for name in family}
_FLOATS = (0.0, -0.0, 1.0, -1.0, 0.5, float("inf"), float("-inf"), float("nan"))


def _family_of(call: Call) -> str:
    return next(filter(call.calls_intrinsic, _FAMILIES), "")


def change_intrinsic(subject: Subject) -> None:
    call = subject.instruction(Call, _family_of)
    old = _family_of(call)
    name = call.callee_name.replace(old, f"llvm.{subject.choices.pick(_FAMILIES[old])}", 1)
    call.set_operand(len(call.operands) - 1, subject.module.declare(name, call.function_type))


def swap_operands(subject: Subject) -> None:
    def is_swappable(it: Instruction) -> bool:
        is_pair = isinstance(it, BinaryOp | Compare | ShuffleVector) or it.opcode == "select"
        return is_pair and len(subject.operands_of(it)) == len(it.operands)

    instruction = subject.instruction(Instruction, is_swappable)
    *_, first, second = instruction.operands
    instruction.set_operand(len(instruction.operands) - 2, second)
    instruction.set_operand(len(instruction.operands) - 1, first)


def move_to_edge(subject: Subject) -> None:
    """A constant becomes one at which arithmetic overflows, or loses a sign."""
    slots = [
        (it, at)
        for it, at in subject.operands()
        if isinstance(it.operands[at], ConstantInt | ConstantFloat | ConstantAggregate)
        and isinstance(it, BinaryOp | Compare)
    ]
    instruction, index = subject.pick(slots)
    type, pick = instruction.operands[index].type, subject.choices.pick
    scalar = type.scalar
    if isinstance(scalar, FloatType):
        instruction.set_operand(index, splat(type, ConstantFloat.of(scalar, pick(_FLOATS))))
    elif isinstance(scalar, IntType):
        sign = 1 << scalar.bits - 1
        edges = (sign, sign, sign - 1, sign + 1, sign >> 1, -1, 1, scalar.bits - 1)
        instruction.set_operand(index, splat(type, ConstantInt(scalar, pick(edges))))


def change_lane(subject: Subject) -> None:
    """One lane of a constant vector becomes poison, or unlike the others."""
    slots = [(it, at) for it, at in subject.operands() if isinstance(it.operands[at].type, VectorType)]
    instruction, index = subject.pick(
        [(it, at) for it, at in slots if isinstance(it.operands[at], ConstantAggregate)]
    )
    old, choices = instruction.operands[index], subject.choices
    assert isinstance(old, ConstantAggregate)
    lanes, type = list(old.operands), old.type.scalar
    lanes[choices.below(len(lanes))] = Poison(type) if choices.chance(0.6) else subject.constant(type, 0.2)
    instruction.set_operand(index, aggregate(old.type, lanes))


def change_mask(subject: Subject) -> None:
    shuffle = subject.instruction(ShuffleVector, lambda it: not it.type.is_scalable)
    source, mask = shuffle.operands[0].type, list(shuffle.mask)
    assert isinstance(source, VectorType)
    mask[subject.choices.below(len(mask))] = subject.choices.between(-1, 2 * source.count - 1)
    shuffle.mask = tuple(mask)


def toggle_exact_maths(subject: Subject) -> None:
    """These flags are promises that a test can check, where the others give leave to round differently."""
    kinds = ("select", "phi", "call", "fneg", "fptrunc", "fpext")
    instruction = subject.instruction(
        Instruction,
        lambda it: isinstance(it.type.scalar, FloatType) and (it.opcode in kinds or isinstance(it, BinaryOp)),
    )
    instruction.flags ^= {subject.choices.pick(("nnan", "ninf", "nsz"))}
