"""Instructions without side effects: arithmetic, comparisons and casts.

Each function adds one operation, or one idiom, to the loop and returns its result.
"""

from collections.abc import Callable

from generators.common.opcodes import FLAGS
from generators.vplan import memory
from generators.vplan.builder import Loop, Value, bits, is_float, is_integer, is_number, suffix
from generators.vplan.memory import any_operand, operand

_MODULAR_OPCODES = ("add", "sub", "mul", "and", "or", "xor")
_INTEGER_OPCODES = (*_MODULAR_OPCODES, "shl", "lshr", "ashr")
_DIVISIONS = ("udiv", "sdiv", "urem", "srem")
_FLOAT_OPCODES = ("fadd", "fsub", "fmul", "fadd", "fmul", "fdiv", "frem")
_INTEGER_FLAGS = {opcode: [f"{flag} " for flag in flags] for opcode, flags in FLAGS.items()}
_INTEGER_FLAGS |= {opcode: ["nsw ", "nuw ", "nuw nsw "] for opcode in ("add", "sub", "mul", "shl")}
_INTEGER_PREDICATES = ("eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge")
_FLOAT_PREDICATES = ("olt", "oeq", "ogt", "ole", "one", "ord", "uno", "ugt", "une")
# Intrinsics whose operands all have the result's type, with the number of operands.
_INTEGER_INTRINSICS = (
    *((name, 1) for name in ("ctpop", "bitreverse")),
    *((name, 2) for name in ("smin", "smax", "umin", "umax", "sadd.sat", "uadd.sat", "ssub.sat", "usub.sat")),
    *((name, 3) for name in ("fshl", "fshr")),
)
_FLOAT_INTRINSICS = (
    *((name, 1) for name in ("fabs", "sqrt", "floor", "rint", "roundeven", "canonicalize", "sin", "exp2")),
    *((name, 1) for name in ("trunc", "round", "nearbyint", "log10", "tanh")),
    *((name, 2) for name in ("minnum", "maximum", "minimumnum", "copysign", "pow", "atan2")),
    *((name, 3) for name in ("fma", "fmuladd")),
)


def some_number(loop: Loop) -> Value:
    if loop.untidy and loop.choices.chance(0.15):
        return loop.invariant(loop.number_type())
    return loop.take(is_number) or memory.load(loop, loop.number_type())


def some_integer(loop: Loop) -> Value:
    return loop.take(is_integer) or memory.load(loop, loop.choices.pick(loop.integer_types))


def some_float(loop: Loop) -> Value:
    return loop.take(is_float) or memory.load(loop, loop.choices.pick(loop.float_types))


def _math_flags(loop: Loop) -> str:
    return (
        loop.choices.pick(("fast ", "nnan ", "nnan ninf ", "nnan ", "reassoc nsz "))
        if loop.dares(0.3)
        else ""
    )


def _binary(loop: Loop, left: Value, right: Value) -> Value:
    choices = loop.choices
    if is_float(left.type):
        opcode, flags = choices.pick(_FLOAT_OPCODES), _math_flags(loop)
    else:
        opcode = choices.pick(
            _DIVISIONS
            if not loop.speculable and bits(left.type) > 3 and choices.chance(0.12)
            else _INTEGER_OPCODES
        )
        flags = choices.pick(_INTEGER_FLAGS.get(opcode, ("",))) if choices.chance(0.3) else ""
    if choices.chance(0.2):
        left, right = right, left
    if opcode in _DIVISIONS:
        right = _divisor(loop, left.type)
    elif opcode in ("shl", "lshr", "ashr") and choices.chance(0.85):
        right = _shift_amount(loop, right)
    return loop.define(left.type, f"{opcode} {flags}{left}, {right.name}")


def _divisor(loop: Loop, type: str) -> Value:
    """Neither 0 nor -1, though LLVM seldom knows it, and must not divide in lanes that are switched off."""
    if loop.choices.chance(0.25):
        return Value(type, loop.choices.pick(("3", "2", "7")))
    with loop.careful():
        value = loop.unknown(type) if loop.choices.chance(0.3) else operand(loop, type)
    return loop.define(type, f"add {loop.define(type, f'and {value}, 3')}, 1")


def _shift_amount(loop: Loop, value: Value) -> Value:
    if value.name.lstrip("-").isdigit():
        return Value(value.type, str(int(value.name) % bits(value.type)))
    return loop.define(value.type, f"and {value}, {(1 << bits(value.type).bit_length() - 1) - 1}")


def _compare(loop: Loop, left: Value, right: Value) -> Value:
    if is_float(left.type):
        return loop.define(
            "i1", f"fcmp {_math_flags(loop)}{loop.choices.pick(_FLOAT_PREDICATES)} {left}, {right.name}"
        )
    return loop.define("i1", f"icmp {loop.choices.pick(_INTEGER_PREDICATES)} {left}, {right.name}")


def varying_condition(loop: Loop) -> Value:
    with loop.careful():
        left = operand(loop, loop.number_type())
        return _compare(loop, left, loop.parameter(left.type))


def branch_condition(loop: Loop) -> Value:
    with loop.careful():
        return condition(loop)


def condition(loop: Loop) -> Value:
    if loop.choices.chance(0.08):
        return loop.unknown("i1")
    if loop.untidy and loop.choices.chance(0.15):
        return Value("i1", loop.choices.pick(("true", "false")))
    left = loop.counter if loop.choices.chance(0.1) else some_number(loop)
    return left if left.type == "i1" else _compare(loop, left, any_operand(loop, left.type))


def _load(loop: Loop) -> Value:
    return memory.load(loop, loop.number_type())


def _arithmetic(loop: Loop) -> Value:
    left = some_number(loop)
    return _binary(loop, left, any_operand(loop, left.type))


def _invariant_arithmetic(loop: Loop) -> Value:
    type = loop.number_type()
    return _binary(loop, loop.invariant(type), loop.invariant(type))


def _unary(loop: Loop) -> Value:
    value = some_number(loop)
    return loop.define(value.type, f"{'fneg' if is_float(value.type) else 'freeze'} {value}")


def _select(loop: Loop) -> Value:
    type = loop.data_type()
    flags = _math_flags(loop) if is_float(type) else ""
    return loop.define(
        type, f"select {flags}{condition(loop)}, {any_operand(loop, type)}, {any_operand(loop, type)}"
    )


def _logic(loop: Loop) -> Value:
    first, second = condition(loop), condition(loop)
    arms = loop.choices.pick((f"{second}, i1 false", f"i1 true, {second}", "i1 false, i1 true"))
    if loop.choices.chance(0.3):
        return loop.define("i1", f"{loop.choices.pick(('and', 'or', 'xor'))} {first}, {second.name}")
    return loop.define("i1", f"select {first}, {arms}")


def _cast(loop: Loop) -> Value:
    return loop.convert(some_number(loop), loop.number_type())


def _reinterpret(loop: Loop) -> Value:
    value = some_float(loop)
    return loop.define(f"i{bits(value.type)}", f"bitcast {value} to i{bits(value.type)}")


def _pointer(loop: Loop) -> Value:
    pointer = memory.element(loop, "i16", any_operand(loop, "ptr"), some_integer(loop))
    address = loop.machine.index_type
    type, instruction = loop.choices.pick(
        (
            ("i64", f"ptrtoint {pointer} to i64"),
            (address, f"ptrtoaddr {pointer} to {address}"),
            ("ptr", f"getelementptr {{ i8, [4 x i32] }}, {pointer}, i32 0, i32 1, {loop.counter}"),
            ("i1", f"icmp eq {pointer}, null"),
            ("ptr", f"freeze {pointer}"),
            ("ptr addrspace(1)", f"addrspacecast {pointer} to ptr addrspace(1)"),
            ("ptr", f"inttoptr {loop.counter} to ptr"),
        )
    )
    return loop.define(type, instruction)


def _stack_slot(loop: Loop) -> Value:
    if loop.speculable:
        return _pointer(loop)
    space = loop.machine.stack_space
    type = f"ptr addrspace({space})" if space else "ptr"
    return loop.define(type, f"alloca {loop.number_type()}, addrspace({space})")


def narrowable(loop: Loop) -> Value:
    """Small integers promoted as C promotes them, and the result cut down again.

    LLVM does such arithmetic in the smallest type that gives the same bits, so that the types in the plan
    are no longer those of the scalar loop.
    """
    choices = loop.choices
    small = choices.pick([type for type in loop.integer_types if bits(type) < 32])
    wide = choices.pick(("i32", "i32", "i64"))
    values = [loop.convert((any_operand if loop.untidy else operand)(loop, small), wide)]
    is_modular = choices.chance(0.5)  # No high bit then reaches a low one, so that all of it can be narrowed.
    for _ in range(choices.between(1, 4)):
        last = values[-1]
        if choices.chance(0.4):
            other = loop.convert(operand(loop, choices.pick((small, small, "i8", "i16"))), wide)
        else:
            other = choices.pick(values) if choices.chance(0.2) else loop.invariant(wide)
        if is_modular:
            values.append(loop.define(wide, f"{choices.pick(_MODULAR_OPCODES)} {last}, {other.name}"))
        elif choices.chance(0.15):
            test = _compare(loop, last, other) if choices.chance(0.5) else condition(loop)
            values.append(loop.define(wide, f"select {test}, {last}, {other}"))
        elif choices.chance(0.1):
            values.append(intrinsic_on(loop, last))
        else:
            values.append(_binary(loop, last, other))
    if choices.chance(0.2):
        loop.offer(choices.pick(values))
    if choices.chance(0.15):
        return _compare(loop, values[-1], choices.pick([loop.constant(wide), *values]))
    return loop.convert(values[-1], choices.pick((small, small, "i8", "i16")))


def intrinsic_on(loop: Loop, first: Value) -> Value:
    type = first.type
    name, count = loop.choices.pick(_FLOAT_INTRINSICS if is_float(type) else _INTEGER_INTRINSICS)
    others = [any_operand(loop, type) for _ in range(count - 1)]
    if is_integer(type) and loop.choices.chance(0.25):
        name, others = (
            loop.choices.pick(("abs", "ctlz", "cttz")),
            [Value("i1", loop.choices.pick(("false", "true")))],
        )
    return loop.define(type, loop.call(type, f"llvm.{name}.{suffix(type)}", first, *others))


Expression = Callable[[Loop], Value]

Features = dict[str, tuple[float, tuple[Expression, ...]]]
"""Each feature's chance of being switched on for a case, and the expressions that it brings."""

BASIC: tuple[Expression, ...] = (_load, _arithmetic, _arithmetic, _cast)
FEATURES: Features = {
    "narrowing": (0.55, (narrowable, narrowable, narrowable)),
    "selects": (0.5, (_select, _select, condition, _logic)),
    "unary operations": (0.3, (_unary, _reinterpret)),
    "invariant operations": (0.2, (_invariant_arithmetic,)),
    "pointer values": (0.15, (_pointer, _pointer, _stack_slot)),
}
