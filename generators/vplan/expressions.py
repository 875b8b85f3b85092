"""Instructions without side effects: arithmetic, comparisons, casts and calls.

Each function adds one operation, or one idiom, to the loop and returns its result.
"""

from __future__ import annotations

from collections.abc import Callable

from generators.vplan import memory
from generators.vplan.builder import Loop, Value, bits, is_float, is_integer, is_number, suffix
from generators.vplan.memory import any_operand, operand

_INTEGER_OPCODES = ("add", "sub", "mul", "and", "or", "xor", "shl", "lshr", "ashr")
_DIVISIONS = ("udiv", "sdiv", "urem", "srem")
_FLOAT_OPCODES = ("fadd", "fsub", "fmul", "fadd", "fmul", "fdiv", "frem")
_INTEGER_FLAGS = {
    **dict.fromkeys(("add", "sub", "mul", "shl"), ("nsw ", "nuw ", "nuw nsw ")),
    **dict.fromkeys(("lshr", "ashr", "udiv", "sdiv"), ("exact ",)),
    "or": ("disjoint ",),
}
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
    *((name, 2) for name in ("minnum", "maximum", "minimumnum", "copysign", "pow")),
    *((name, 3) for name in ("fma", "fmuladd")),
)


def some_number(loop: Loop) -> Value:
    if loop.untidy and loop.choices.chance(0.15):
        return loop.invariant(loop.number_type())
    return loop.take(is_number) or memory.load(loop, loop.number_type())


def _some_integer(loop: Loop) -> Value:
    return loop.take(is_integer) or memory.load(loop, loop.choices.pick(loop.integer_types))


def _some_float(loop: Loop) -> Value:
    return loop.take(is_float) or memory.load(loop, loop.choices.pick(loop.float_types))


def _math_flags(loop: Loop) -> str:
    return loop.choices.pick(("", "", "fast ", "nnan ", "reassoc nsz "))


def _binary(loop: Loop, left: Value, right: Value) -> Value:
    choices = loop.choices
    if is_float(left.type):
        opcode, flags = choices.pick(_FLOAT_OPCODES), _math_flags(loop)
    else:
        opcode = choices.pick(
            _DIVISIONS if not loop.speculable and choices.chance(0.12) else _INTEGER_OPCODES
        )
        flags = choices.pick(_INTEGER_FLAGS.get(opcode, ("",))) if choices.chance(0.3) else ""
    if choices.chance(0.2):
        left, right = right, left
    return loop.define(left.type, f"{opcode} {flags}{left}, {right.name}")


def _compare(loop: Loop, left: Value, right: Value) -> Value:
    if is_float(left.type):
        return loop.define("i1", f"fcmp {loop.choices.pick(_FLOAT_PREDICATES)} {left}, {right.name}")
    return loop.define("i1", f"icmp {loop.choices.pick(_INTEGER_PREDICATES)} {left}, {right.name}")


def varying_condition(loop: Loop) -> Value:
    left = operand(loop, loop.number_type())
    return _compare(loop, left, loop.parameter(left.type))


def condition(loop: Loop) -> Value:
    if loop.choices.chance(0.08):
        return loop.parameter("i1")
    if loop.untidy and loop.choices.chance(0.15):
        return Value("i1", loop.choices.pick(("true", "false")))
    left = some_number(loop)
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
    type = loop.number_type()
    return loop.define(
        type, f"select {condition(loop)}, {any_operand(loop, type)}, {any_operand(loop, type)}"
    )


def _logic(loop: Loop) -> Value:
    first, second = condition(loop), condition(loop)
    arms = loop.choices.pick((f"{second}, i1 false", f"i1 true, {second}", "i1 false, i1 true"))
    return loop.define("i1", f"select {first}, {arms}")


def _cast(loop: Loop) -> Value:
    return loop.convert(some_number(loop), loop.number_type())


def _reinterpret(loop: Loop) -> Value:
    value = _some_float(loop)
    return loop.define(f"i{bits(value.type)}", f"bitcast {value} to i{bits(value.type)}")


def _pointer(loop: Loop) -> Value:
    pointer = memory.element(loop, "i16", any_operand(loop, "ptr"), _some_integer(loop))
    type, instruction = loop.choices.pick(
        (
            ("i64", f"ptrtoint {pointer} to i64"),
            ("i1", f"icmp eq {pointer}, null"),
            ("ptr", f"freeze {pointer}"),
            ("ptr addrspace(1)", f"addrspacecast {pointer} to ptr addrspace(1)"),
            ("ptr", f"inttoptr {loop.counter} to ptr"),
        )
    )
    return loop.define(type, instruction)


def _stack_slot(loop: Loop) -> Value:
    return loop.define("ptr", f"alloca {loop.number_type()}")


def _narrowable(loop: Loop) -> Value:
    """Small integers promoted as C promotes them, and the result cut down again.

    LLVM does such arithmetic in the smallest type that gives the same bits, so that the types in the plan
    are no longer those of the scalar loop.
    """
    choices = loop.choices
    small = choices.pick([type for type in loop.integer_types if bits(type) < 32])
    wide = choices.pick(("i32", "i32", "i64"))
    values = [loop.convert((any_operand if loop.untidy else operand)(loop, small), wide)]
    for _ in range(choices.between(1, 4)):
        last = values[-1]
        if choices.chance(0.4):
            other = loop.convert(operand(loop, choices.pick((small, small, "i8", "i16"))), wide)
        else:
            other = choices.pick(values) if choices.chance(0.2) else loop.invariant(wide)
        if choices.chance(0.15):
            test = _compare(loop, last, other) if choices.chance(0.5) else condition(loop)
            values.append(loop.define(wide, f"select {test}, {last}, {other}"))
        elif choices.chance(0.1):
            values.append(_intrinsic_on(loop, last))
        else:
            values.append(_binary(loop, last, other))
    if choices.chance(0.2):
        loop.offer(choices.pick(values))
    if choices.chance(0.15):
        return _compare(loop, values[-1], choices.pick([loop.constant(wide), *values]))
    return loop.convert(values[-1], choices.pick((small, small, "i8", "i16")))


def _intrinsic_on(loop: Loop, first: Value) -> Value:
    type = first.type
    name, count = loop.choices.pick(_FLOAT_INTRINSICS if is_float(type) else _INTEGER_INTRINSICS)
    others = [any_operand(loop, type) for _ in range(count - 1)]
    if is_integer(type) and loop.choices.chance(0.25):
        name, others = (
            loop.choices.pick(("abs", "ctlz", "cttz")),
            [Value("i1", loop.choices.pick(("false", "true")))],
        )
    return loop.define(type, loop.call(type, f"llvm.{name}.{suffix(type)}", first, *others))


def _intrinsic(loop: Loop) -> Value:
    return _intrinsic_on(loop, some_number(loop))


def _retyping_intrinsic(loop: Loop) -> Value:
    """An intrinsic whose result and operands are not all of one type."""
    value, integer = some_number(loop), loop.choices.pick(("i32", "i64", "i8"))
    own = suffix(value.type)
    if is_integer(value.type):
        name = f"llvm.{loop.choices.pick('su')}cmp.{integer}.{own}"
        return loop.define(integer, loop.call(integer, name, value, any_operand(loop, value.type)))
    type, name, others = loop.choices.pick(
        (
            (integer, f"fptosi.sat.{integer}.{own}", ()),
            (integer, f"fptoui.sat.{integer}.{own}", ()),
            ("i64", f"llrint.i64.{own}", ()),
            ("i32", f"lround.i32.{own}", ()),
            ("i1", f"is.fpclass.{own}", (Value("i32", "3"),)),
            (value.type, f"powi.{own}.i32", (Value("i32", "5"),)),
            (value.type, f"ldexp.{own}.i32", (loop.invariant("i32"),)),
        )
    )
    return loop.define(type, loop.call(type, f"llvm.{name}", value, *others))


def _field_of(loop: Loop, fields: tuple[str, str], call: str) -> Value:
    pair = loop.define(f"{{ {', '.join(fields)} }}", call)
    first = loop.choices.below(2)
    if loop.choices.chance(0.6):
        loop.offer(loop.define(fields[1 - first], f"extractvalue {pair}, {1 - first}"))
    return loop.define(fields[first], f"extractvalue {pair}, {first}")


def _struct_intrinsic(loop: Loop) -> Value:
    choices = loop.choices
    # LLVM 22 leaves loops with overflow intrinsics alone; later versions do not.
    value = _some_integer(loop) if choices.chance(0.1) else _some_float(loop)
    type, arguments = value.type, [value]
    if is_integer(type):
        fields = type, "i1"
        name = f"{choices.pick(('sadd', 'uadd', 'ssub', 'umul'))}.with.overflow.{type}"
        arguments.append(any_operand(loop, type))
    elif choices.chance(0.2):
        fields, name = (type, "i32"), f"frexp.{suffix(type)}.i32"
    else:
        fields, name = (type, type), f"{choices.pick(('sincos', 'modf', 'sincospi'))}.{suffix(type)}"
    return _field_of(loop, fields, loop.call(f"{{ {', '.join(fields)} }}", f"llvm.{name}", *arguments))


def _library_call(loop: Loop) -> Value:
    """A call of a function that names vector versions of itself, as `#pragma omp declare simd` does."""
    choices, callee = loop.choices, loop.fresh("library")
    source, result = (choices.pick(("float", "double", "i32", "i64")) for _ in "ab")
    masked, returns_pair = choices.chance(0.4), choices.chance(0.2)

    def returned(type: str) -> str:
        return f"{{ {type}, {type} }}" if returns_pair else type

    widths = {
        f"_LLVM_{'M' if masked else 'N'}{lanes}": str(lanes) for lanes in (2, 4, 8) if not choices.chance(0.2)
    }
    if loop.machine.name == "sve":
        widths["sMx"] = f"vscale x {128 // max(bits(source), bits(result))}"
    variants = []
    for mangled, lanes in widths.items():
        name = f"{callee}.{mangled[-2:]}"
        mask = f", <{lanes} x i1>" if mangled[-2] == "M" else ""
        loop.declarations[
            f"declare {returned(f'<{lanes} x {result}>')} @{name}(<{lanes} x {source}>{mask})"
        ] = None
        variants.append(f"_ZGV{mangled}v_{callee}({name})")
    attributes = "nounwind willreturn memory(none) speculatable"
    call = loop.call(returned(result), callee, operand(loop, source), attributes=attributes)
    call += f' "vector-function-abi-variant"="{",".join(variants)}"' if variants else ""
    return _field_of(loop, (result, result), call) if returns_pair else loop.define(result, call)


Expression = Callable[[Loop], Value]

# Each feature's chance of being switched on for a case, and the expressions that it brings.
_ALWAYS: tuple[Expression, ...] = (_load, _arithmetic, _arithmetic, _cast)
_FEATURES: dict[str, tuple[float, tuple[Expression, ...]]] = {
    "narrowing": (0.55, (_narrowable, _narrowable, _narrowable)),
    "selects": (0.5, (_select, _select, condition, _logic)),
    "unary operations": (0.3, (_unary, _reinterpret)),
    "invariant operations": (0.2, (_invariant_arithmetic,)),
    "pointer values": (0.15, (_pointer, _pointer, _stack_slot)),
    "intrinsics": (0.4, (_intrinsic, _intrinsic, _retyping_intrinsic)),
    "struct intrinsics": (0.15, (_struct_intrinsic,)),
    "library calls": (0.15, (_library_call,)),
}


def choose_expressions(loop: Loop) -> list[Expression]:
    chosen = list(_ALWAYS)
    for name, (chance, expressions) in _FEATURES.items():
        if loop.choices.feature(name, chance):
            chosen += expressions
    return chosen
