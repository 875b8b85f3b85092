"""Values that one iteration hands to the next: inductions, recurrences and reductions.

The vectorizer gives up on a loop unless it recognises every phi of the header as one of these. An induction
advances by a fixed step. A recurrence is a value of the previous iteration. A reduction folds a value from
each iteration into an accumulator, which nothing else inside the loop may read.
"""

from generators.vplan.builder import Loop, Value, bits, is_float, suffix
from generators.vplan.expressions import branch_condition, some_number
from generators.vplan.memory import any_operand, load, operand, write
from generators.vplan.steering import VECTOR_EPILOGUE, WIDEST_VECTORS


def induction(loop: Loop) -> None:
    type = loop.number_type()
    if type not in ("half", "float", "double") and is_float(type):  # LLVM knows inductions of no others
        type = "float"
    step = loop.invariant(type)
    if step.name in ("0", "undef", "poison"):
        step = Value(type, "1.0" if is_float(type) else "1")
    phi, following = loop.header_phi(loop.invariant(type), "ind")
    opcode = loop.choices.pick(("fadd fast", "fsub fast") if is_float(type) else ("add", "add nsw", "sub"))
    advanced = loop.define(type, f"{opcode} {phi}, {step.name}", following)
    if following in loop.doubtful or loop.phis[-1][2] in (*loop.doubtful, "undef", "poison"):
        loop.doubtful |= {phi.name, following}
    loop.offer(advanced if loop.choices.chance(0.3) else phi)
    if loop.choices.chance(0.5):  # LLVM may make the cast an induction of its own.
        loop.offer(
            loop.convert(loop.choices.pick((loop.counter, phi)), loop.choices.pick(loop.integer_types))
        )
    if loop.choices.chance(0.15):
        loop.results.append(loop.choices.pick((phi, advanced)))


def wrapping_induction(loop: Loop) -> None:
    """A counter kept in a type wider than its own; LLVM checks at run time that it does not wrap."""
    wide, narrow = loop.choices.pick((("i32", "i16"), ("i64", "i32"), ("i32", "i8")))
    phi, following = loop.header_phi(Value(wide, "0"), "ind")
    loop.doubtful.add(phi.name)
    wrapped = loop.offer(loop.convert(loop.convert(phi, narrow), wide))
    loop.define(wide, f"add {wrapped}, {loop.choices.between(1, 3)}", following)


def recurrence(loop: Loop) -> None:
    choices, type = loop.choices, loop.data_type()
    source = operand(loop, type)
    if type != "ptr" and choices.chance(0.3):
        _used_before_its_source(loop, source)
        return
    phi = _delayed(loop, source if source.name.startswith("%v") else load(loop, type))  # not of another phi
    while choices.chance(0.25):
        if choices.chance(0.6):
            loop.offer(phi)
        phi = _delayed(loop, phi)
    loop.offer(phi)
    if choices.chance(0.15):
        loop.results.append(phi)


def _used_before_its_source(loop: Loop, value: Value) -> None:
    """LLVM must move the use down, or the source up."""
    type, opcode = value.type, "fadd" if is_float(value.type) else "xor"
    phi, following = loop.header_phi(loop.invariant(type), "last")
    loop.doubtful.add(phi.name)
    use = loop.define(type, f"{opcode} {phi}, {any_operand(loop, type).name}")
    loop.define(type, f"{opcode} {value}, {loop.invariant(type).name}", following)
    loop.offer(use)


def _delayed(loop: Loop, source: Value) -> Value:
    """The value that `source` had one iteration ago."""
    phi = Value(source.type, loop.fresh("%last"))
    first = loop.invariant(source.type).name
    loop.phis.append((phi.type, phi.name, first, source.name))
    if {first, source.name} & {*loop.doubtful, "undef", "poison"}:
        loop.doubtful.add(phi.name)
    return phi


def _accumulator(loop: Loop, type: str) -> tuple[Value, str]:
    phi, following = loop.header_phi(loop.invariant(type), "acc")
    loop.results.append(Value(type, following))
    return phi, following


def _links(loop: Loop, last: str) -> list[str]:
    """Names for a chain of operations on an accumulator."""
    return [*(loop.fresh("%v") for _ in range(loop.choices.pick((0, 0, 0, 1, 1, 2)))), last]


def _fold_opcode(loop: Loop, type: str) -> str:
    if is_float(type):
        return _foldable(loop, "fadd fast", "fadd reassoc", "fadd", "fmul fast", "fsub fast")
    return _foldable(loop, "add", "add", "add nsw", "sub", "mul", "and", "or", "xor")


def _foldable(loop: Loop, *opcodes: str) -> str:
    """No machine can multiply the lanes of a scalable vector together, so that is seldom asked for."""
    is_scalable = ("vectorize.scalable.enable", True) in loop.hints and loop.choices.chance(0.8)
    return loop.choices.pick([each for each in opcodes if not (is_scalable and "mul" in each)])


def _fold(loop: Loop) -> None:
    type = loop.number_type()
    total, following = _accumulator(loop, type)
    opcode = _fold_opcode(loop, type)
    for _ in range(loop.choices.pick((0, 0, 0, 1, 2))):
        link = "sub" if opcode == "add" and loop.choices.chance(0.3) else opcode
        total = loop.define(type, f"{link} {total}, {any_operand(loop, type).name}")
    total = loop.define(type, f"{opcode} {total}, {operand(loop, type).name}", following)
    if loop.choices.chance(0.1):
        write(loop, total, loop.parameter("ptr", "noalias "))


def _selected_fold(loop: Loop) -> None:
    type = loop.number_type()
    phi, following = _accumulator(loop, type)
    opcode = _foldable(loop, *(("fadd fast", "fmul fast") if is_float(type) else ("add", "sub", "mul")))
    total = loop.define(type, f"{opcode} {phi}, {operand(loop, type).name}")
    loop.define(type, f"select {_private_test(loop)}, {total}, {phi}", following)


def _guarded_fold(loop: Loop) -> None:
    """Links of the chain are skipped in some iterations."""
    choices, type = loop.choices, loop.number_type()
    total, following = _accumulator(loop, type)
    opcode, small = _fold_opcode(loop, type), choices.pick(("i8", "i16"))
    widens = opcode == "add" and choices.chance(0.5)
    for name in _links(loop, following):
        guarded, after = loop.fresh("fold"), loop.fresh("folded")
        test, before = branch_condition(loop), loop.block.label
        loop.branch(test, guarded, after)
        loop.start(guarded)
        visible = len(loop.visible)
        term = _widened_term(loop, small, type) if widens else operand(loop, type)
        folded = loop.define(type, f"{opcode} {total}, {term.name}")
        loop.forget_since(visible)
        loop.jump_to(after)
        total = loop.define(
            type, f"phi {type} [ {folded.name}, %{guarded} ], [ {total.name}, %{before} ]", name
        )


def _selected_extreme(loop: Loop) -> None:
    choices, type = loop.choices, loop.number_type()
    phi, following = _accumulator(loop, type)
    first, second = choices.shuffled([phi, operand(loop, type)])
    compare, flags = ("fcmp fast o", "fast ") if is_float(type) else (f"icmp {choices.pick('su')}", "")
    test = loop.define("i1", f"{compare}{choices.pick(('lt', 'gt', 'le'))} {first}, {second.name}")
    loop.define(type, f"select {flags}{test}, {first}, {second}", following)


def _extreme(loop: Loop) -> None:
    choices, type = loop.choices, loop.number_type()
    best, following = _accumulator(loop, type)
    if is_float(type):
        kind = choices.pick(("minnum", "maxnum", "minimum", "maximum", "minimumnum", "maximumnum"))
    else:
        kind = choices.pick(("smin", "smax", "umin", "umax"))
    flags = "nnan nsz " if is_float(type) and choices.chance(0.5) else ""
    for name in _links(loop, following):
        operands = choices.shuffled([best, operand(loop, type)])
        best = loop.define(type, loop.call(type, f"llvm.{kind}.{suffix(type)}", *operands, flags=flags), name)


def _multiply_add(loop: Loop) -> None:
    type = loop.choices.pick(loop.float_types)
    phi, following = _accumulator(loop, type)
    factors, flags = (operand(loop, type), any_operand(loop, type)), loop.choices.pick(("fast ", ""))
    loop.define(type, loop.call(type, f"llvm.fmuladd.{suffix(type)}", *factors, phi, flags=flags), following)


def _widening_sum(loop: Loop) -> None:
    """Sums and dot products of small integers, which Arm and RISC-V fold several lanes at a time."""
    choices = loop.choices
    small, wide = choices.pick((("i8", "i32"), ("i8", "i32"), ("i16", "i64"), ("i16", "i32"), ("i8", "i64")))
    if choices.chance(0.2):
        small, wide = choices.pick(loop.integer_types), choices.pick(loop.integer_types)
    if choices.chance(0.5):  # folding pays only at the widths that suit the small type
        loop.options.append(WIDEST_VECTORS)
    total, following = _accumulator(loop, wide)
    for name in _links(loop, following):
        opcode = choices.pick(("add", "add", "add", "sub"))
        operands = [total, _widened_term(loop, small, wide)]
        first, second = choices.shuffled(operands) if opcode == "add" else operands
        total = loop.define(wide, f"{opcode} {first}, {second.name}", name)


def _widened_term(loop: Loop, small: str, wide: str) -> Value:
    choices = loop.choices
    product = "i16" if small == "i8" and choices.chance(0.15) else wide

    def factor() -> Value:
        type = choices.pick(loop.integer_types) if choices.chance(0.1) else small
        return loop.convert((any_operand if loop.untidy else operand)(loop, type), product)

    term = factor()
    if choices.chance(0.7):
        kind = choices.pick(("factor", "factor", "factor", "square", "invariant"))
        other = factor() if kind == "factor" else term if kind == "square" else loop.invariant(product)
        term = loop.define(product, f"{choices.pick(('mul',) * 6 + ('add', 'shl'))} {term}, {other.name}")
    if choices.chance(0.1):
        loop.offer(term)
    if choices.chance(0.08):
        term = loop.define(product, f"sub {product} 0, {term.name}")
    return loop.convert(term, wide)


def _masked_sum(loop: Loop) -> None:
    """A sum of which only the low bits are kept, so that LLVM may accumulate in a smaller type."""
    small = loop.choices.pick(("i8", "i16", "i1"))
    phi, following = loop.header_phi(loop.constant("i32"), "acc")
    low = loop.define("i32", f"and {phi}, {2 ** bits(small) - 1}")
    term = loop.convert(operand(loop, small), "i32")
    total = loop.define("i32", f"{loop.choices.pick(('add', 'or', 'xor'))} {low}, {term.name}", following)
    loop.results.append(total)
    loop.truncated[total] = small


def _any_of(loop: Loop) -> None:
    type = loop.choices.pick([*loop.integer_types, "i1"])
    phi, following = _accumulator(loop, type)
    first, second = loop.choices.shuffled([phi, loop.invariant(type)])
    loop.define(type, f"select {_private_test(loop)}, {first}, {second}", following)


def _private_test(loop: Loop) -> Value:
    """A comparison with no other user, which is what these reductions are recognised by."""
    value = some_number(loop)
    compare = "fcmp olt" if is_float(value.type) else f"icmp {loop.choices.pick(('slt', 'eq', 'ugt'))}"
    return loop.define("i1", f"{compare} {value}, {any_operand(loop, value.type).name}")


def _find_index(loop: Loop) -> None:
    index = loop.counter  # LLVM needs a value that it never takes
    if loop.choices.chance(0.4):  # handing this reduction on to a second vector loop takes recipes of its own
        loop.options.append(VECTOR_EPILOGUE)
    if loop.choices.chance(0.3):
        index, lower = loop.header_phi(Value(index.type, "100"), "down")
        loop.define(index.type, f"add nsw {index}, -1", lower)
    elif loop.trip_count and bits(index.type) > 16 and loop.choices.chance(0.4):
        index = loop.convert(index, "i16")
    phi, following = _accumulator(loop, index.type)
    first, second = loop.choices.shuffled([index, phi])
    loop.define(index.type, f"select {_private_test(loop)}, {first}, {second}", following)


def _index_of_extreme(loop: Loop) -> None:
    type = loop.choices.pick(loop.integer_types)
    name, predicate = loop.choices.pick((("smin", "sge"), ("smax", "sle"), ("umin", "uge"), ("umax", "ule")))
    best, next_best = loop.header_phi(loop.invariant(type), "best")
    place, next_place = _accumulator(loop, loop.counter.type)
    value = operand(loop, type)
    test = loop.define("i1", f"icmp {predicate} {best}, {value.name}")
    loop.define(type, loop.call(type, f"llvm.{name}.{type}", best, value), next_best)
    loop.define(place.type, f"select {test}, {loop.counter}, {place}", next_place)


REDUCTIONS = (
    *(_fold,) * 4,
    *(_widening_sum,) * 7,
    *(_extreme, _any_of, _find_index) * 2,
    _selected_extreme,
    _selected_fold,
    *(_guarded_fold,) * 2,
    _multiply_add,
    _masked_sum,
    _index_of_extreme,
)
