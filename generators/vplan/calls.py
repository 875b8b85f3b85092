"""Calls without side effects.

The vectorizer widens an intrinsic, calls a vector variant of a function, or repeats the call for each lane,
whichever the target says is cheapest.
"""

from generators.vplan.builder import Loop, Value, bits, is_integer, suffix
from generators.vplan.expressions import Features, intrinsic_on, some_float, some_integer, some_number
from generators.vplan.memory import any_operand

_PURE = "nounwind willreturn memory(none)"


def _intrinsic(loop: Loop) -> Value:
    return intrinsic_on(loop, some_number(loop))


def _retyping_intrinsic(loop: Loop) -> Value:
    """An intrinsic whose result and operands are not all of one type."""
    value, integer = some_number(loop), loop.choices.pick(("i32", "i64", "i8"))
    own = suffix(value.type)
    if is_integer(value.type):
        if loop.choices.chance(0.3):
            name = f"llvm.{loop.choices.pick(('smul.fix', 'umul.fix', 'smul.fix.sat'))}.{own}"
            return loop.define(own, loop.call(own, name, value, any_operand(loop, own), Value("i32", "0")))
        name = f"llvm.{loop.choices.pick('su')}cmp.{integer}.{own}"
        return loop.define(integer, loop.call(integer, name, value, any_operand(loop, value.type)))
    type, name, others = loop.choices.pick(
        (
            (integer, f"fptosi.sat.{integer}.{own}", ()),
            (integer, f"fptoui.sat.{integer}.{own}", ()),
            ("i64", f"llrint.i64.{own}", ()),
            ("i32", f"lround.i32.{own}", ()),
            ("i1", f"is.fpclass.{own}", (Value("i32", "3"),)),
            (value.type, f"powi.{own}.i32", (loop.invariant("i32"),)),
            (value.type, f"ldexp.{own}.i32", (loop.convert(loop.counter, "i32"),)),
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
    value = some_integer(loop) if choices.chance(0.04) else some_float(loop)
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


def _invariant_field(loop: Loop) -> Value:
    type = loop.number_type()
    shape, path = loop.choices.pick(((f"{{ i8, {type} }}", "1"), (f"{{ {type}, {type} }}", "0")))
    return loop.define(type, f"extractvalue {loop.parameter(shape)}, {path}")


def _maths_call(loop: Loop) -> Value:
    """A function of the C library, which LLVM knows to be the same as an intrinsic."""
    if loop.speculable:  # which such a call is not
        return _intrinsic(loop)
    type, ending = loop.choices.pick((("float", "f"), ("double", "")))
    name, count = loop.choices.pick((("sqrt", 1), ("cos", 1), ("fabs", 1), ("fmax", 2), ("pow", 2)))
    arguments = [any_operand(loop, type) for _ in range(count)]
    return loop.define(type, loop.call(type, name + ending, *arguments, attributes=_PURE))


def _library_call(loop: Loop) -> Value:
    """A call of a function that names vector versions of itself, as `#pragma omp declare simd` does."""
    choices, callee = loop.choices, loop.fresh("library")
    source, result = (choices.pick(("float", "double", "i32", "i64")) for _ in "ab")
    masked, returns_pair = choices.chance(0.4), choices.chance(0.2)
    # A second parameter stays scalar in the variants: it is the same in all lanes, or linear in them.
    extra = choices.pick(("", "", "u", "l"))
    scalars = [loop.unknown("i64") if extra == "u" else loop.counter] if extra else []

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
        parameters = [f"<{lanes} x {source}>", *(each.type for each in scalars)]
        parameters += [f"<{lanes} x i1>"] * (mangled[-2] == "M")
        loop.add(f"declare {returned(f'<{lanes} x {result}>')} @{name}({', '.join(parameters)})")
        variants.append(f"_ZGV{mangled}v{extra}_{callee}({name})")
    attributes = _PURE if choices.chance(0.3) and not loop.speculable else f"{_PURE} speculatable"
    call = loop.call(returned(result), callee, any_operand(loop, source), *scalars, attributes=attributes)
    call += f' "vector-function-abi-variant"="{",".join(variants)}"' if variants else ""
    return _field_of(loop, (result, result), call) if returns_pair else loop.define(result, call)


CALL_FEATURES: Features = {
    "intrinsics": (0.4, (_intrinsic, _intrinsic, _retyping_intrinsic)),
    "struct intrinsics": (0.15, (_struct_intrinsic, _struct_intrinsic, _invariant_field)),
    "library calls": (0.15, (_library_call, _library_call, _maths_call)),
}
