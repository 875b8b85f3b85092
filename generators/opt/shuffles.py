"""The operators that move values between lanes. Each gives the type asked for, be it a vector or a scalar."""

from collections.abc import Callable

from difftest.ir.types import I32, I64, FloatType, IntType, Type, VectorType
from generators.common.listing import aggregate_text
from generators.opt.function import Function, Value
from generators.opt.trees import Tree

Evaluate = Callable[[Tree, Type], Value]
REDUCTIONS = ("add", "mul", "and", "or", "xor", "smin", "smax", "umin", "umax")


def _vector(function: Function, type: Type) -> VectorType:
    return type if isinstance(type, VectorType) else VectorType(type, function.lanes)


def _lane(function: Function, vector: VectorType) -> Value:
    choices = function.choices
    if not choices.chance(0.15):
        return Value(I64, str(choices.below(vector.count)))
    index = function.input((0, I32))
    return function.define(I32, f"urem {index}, {vector.count}") if choices.chance(0.7) else index


def _lane_of(function: Function, vector: Value) -> Value:
    assert isinstance(vector.type, VectorType)
    return function.define(vector.type.element, f"extractelement {vector}, {_lane(function, vector.type)}")


def _shuffled(function: Function, type: Type, first: Value, second: Value, mask: list[int]) -> Value:
    choices, result = function.choices, _vector(function, type)
    lanes = [f"i32 {lane}" for lane in mask]
    if choices.feature("poison lanes", 0.35) and choices.chance(0.5):
        lanes[choices.below(len(lanes))] = "i32 poison"
    indices = result.with_scalar(I32)
    value = function.define(
        result, f"shufflevector {first}, {second}, {indices} {aggregate_text(indices, lanes)}"
    )
    return value if type is result else _lane_of(function, value)


def _shuffle(function: Function, of: Evaluate, type: Type, left: Tree, right: Tree | None = None) -> Value:
    choices, count = function.choices, _vector(function, type).count
    source = VectorType(type.scalar, choices.pick((count, count, count, count, function.lanes, 2, 4)))
    reach = source.count * (1 if right is None else 2)
    masks = (
        [choices.below(reach) for _ in range(count)],
        [*range(count)][::-1],
        [*range(count)],
        [choices.below(reach)] * count,
        [lane // 2 + lane % 2 * source.count for lane in range(count)],
        [lane + reach // 2 for lane in range(count)],
    )
    first, second = of(left, source), Value(source, "poison") if right is None else of(right, source)
    return _shuffled(
        function, type, first, second, [lane % reach for lane in choices.pick((masks[0], *masks))]
    )


def _blend(function: Function, of: Evaluate, type: Type, left: Tree, right: Tree) -> Value:
    vector = _vector(function, type)
    mask = [lane + vector.count * function.choices.below(2) for lane in range(vector.count)]
    return _shuffled(function, type, of(left, vector), of(right, vector), mask)


def _spread(function: Function, type: Type, scalar: Value) -> Value:
    if not isinstance(type, VectorType):
        return scalar
    first = function.define(type, f"insertelement {type} poison, {scalar}, i64 0")
    return _shuffled(function, type, first, Value(type, "poison"), [0] * type.count)


def _splat(function: Function, of: Evaluate, type: Type, operand: Tree) -> Value:
    return _spread(function, type, of(operand, type.scalar))


def _insert(function: Function, of: Evaluate, type: Type, whole: Tree, part: Tree) -> Value:
    vector = _vector(function, type)
    operands = f"{of(whole, vector)}, {of(part, type.scalar)}, {_lane(function, vector)}"
    value = function.define(vector, f"insertelement {operands}")
    return value if type is vector else _lane_of(function, value)


def _extract(function: Function, of: Evaluate, type: Type, operand: Tree) -> Value:
    return _spread(function, type, _lane_of(function, of(operand, _vector(function, type))))


def _reduce(function: Function, of: Evaluate, type: Type, operand: Tree) -> Value:
    vector, name = of(operand, _vector(function, type)), function.choices.pick(REDUCTIONS)
    call = function.call(type.scalar, f"llvm.vector.reduce.{name}", [vector.type], vector)
    return _spread(function, type, function.define(type.scalar, f"call {call}"))


def _recast(function: Function, of: Evaluate, type: Type, operand: Tree) -> Value:
    """The same bits, in another number of lanes."""
    assert isinstance(type.scalar, IntType | FloatType)
    count = type.count if isinstance(type, VectorType) else 1
    bits = type.scalar.bits * count
    counts = [
        lanes for lanes in (1, 2, 4, 8) if lanes != count and bits % lanes == 0 and bits // lanes <= 128
    ]
    if not counts:
        return of(operand, type)
    lanes = function.choices.pick(counts)
    source = VectorType(IntType(bits // lanes), lanes) if lanes > 1 else IntType(bits)
    return function.define(type, f"bitcast {of(operand, source)} to {type}")


OPERATORS: dict[str, Callable[..., Value]] = {
    "shuffle": _shuffle,
    "permute": _shuffle,
    "blend": _blend,
    "splat": _splat,
    "insert": _insert,
    "extract": _extract,
    "reduce": _reduce,
    "recast": _recast,
}
