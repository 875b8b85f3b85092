"""Instructions that only compute."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Final

from difftest.ir.instructions import (
    FLOAT_OPCODES,
    INTEGER_OPCODES,
    Compare,
    ExtractValue,
    InsertValue,
    Instruction,
    ShuffleVector,
)
from difftest.ir.types import FloatType, Type
from difftest.semantics.concrete.float_operations import REWRITES
from difftest.semantics.symbolic import floats, integers
from difftest.semantics.symbolic.run import Handler, Run
from difftest.semantics.symbolic.terms import FALSE, TRUE, Term, any_of, assuming, const, eq, extract, ult
from difftest.semantics.symbolic.values import (
    NOWHERE,
    WILD,
    Lane,
    Lanes,
    Unproved,
    either,
    require_address,
    scalars_of,
)

_SEE_THE_SIGN_OF_ZERO: Final = ("fdiv", "pow", "atan2", "copysign")


def lanewise(operation: Callable[..., Lane], *operands: Lanes) -> Lanes:
    """A scalar operand serves every lane."""
    count = max(map(len, operands))
    return [operation(*lanes) for lanes in zip(*(x * (count // len(x)) for x in operands), strict=True)]


def _arithmetic(run: Run, instruction: Instruction) -> Lanes:
    opcode, operands = instruction.opcode, run.operands(instruction)
    if opcode in integers.DIVISIONS:
        run.forbid(any_of(integers.traps(opcode, *pair) for pair in zip(*operands, strict=True)))
    return lanewise(partial(integers.arithmetic, opcode, instruction.flags), *operands)


def _note_addresses(run: Run, type: Type) -> None:
    if run.shapes[type].lane.is_pointer:
        require_address(run.shapes[type].lane)
        run.sees_addresses = True
        run.world.inexact += ["the address of a local"] * bool(run.world.locals)


def _compare(run: Run, instruction: Compare) -> Lanes:
    _note_addresses(run, instruction.operands[0].type)
    return lanewise(
        partial(integers.compare, instruction.predicate, instruction.flags), *run.operands(instruction)
    )


def _resize(run: Run, instruction: Instruction) -> Lanes:
    given, shape = instruction.operands[0].type, run.shapes[instruction.type].lane
    if run.shapes.layout.is_non_integral(given):
        raise Unproved("a non-integral pointer as an integer")
    _note_addresses(run, given)
    lanes = [
        integers.convert(instruction.opcode, instruction.flags, x, shape.bits)
        for x in run.operand(instruction, 0)
    ]
    return [run.pointer_at(x.bits, shape).spoilt(x.poison) for x in lanes] if shape.is_pointer else lanes


def _bitcast(run: Run, instruction: Instruction) -> Lanes:
    lanes, shape = run.operand(instruction, 0), run.shapes[instruction.type]
    if len(lanes) == shape.count:
        return lanes
    order = -1 if run.shapes.layout.big_endian else 1
    lanes, old, new = lanes[::order], lanes[0].bits.width, shape.lane.bits
    bits = integers.joined(lane.bits for lane in lanes)
    return [
        Lane(
            extract(bits, low, new), any_of(x.poison for x in lanes[low // old : (low + new - 1) // old + 1])
        )
        for low in range(0, shape.bits, new)
    ][::order]


def _shared_test(lanes: Sequence[Lane]) -> Term | None:
    """The solver cannot move a selection through arithmetic, so that is done on each arm."""
    tests = {lane.bits.args[0] for lane in lanes if lane.bits.op == "ite"}
    return tests.pop() if len(tests) == 1 else None


def float_operation(
    run: Run, name: str, flags: frozenset[str], types: tuple[Type, Type], operands: Sequence[Lanes]
) -> Lanes:
    """`types` are those of the operands and of the result."""
    given, wanted = map(run.format, types)
    is_exact = name in ("fneg", "fabs", "copysign", *floats.EXTREMES)
    if flags & REWRITES and not is_exact:
        if not run.is_source:
            raise Unproved(f"the flag {min(flags & REWRITES)}, which lets arithmetic be rewritten")
        run.world.inexact.append("arithmetic that may be rewritten")
    run.world.inexact += [name] * (name in floats.OPAQUE)
    prepare = given.loosened if name in _SEE_THE_SIGN_OF_ZERO else given.checked

    def operation(*lanes: Lane) -> Lane:
        if name not in ("fneg", "fabs", "copysign") and (test := _shared_test(lanes)):
            arms = (
                [x._replace(bits=assuming(x.bits, test, holds)) for x in lanes] for holds in (True, False)
            )
            return either(test, *(plainly(*arm) for arm in arms))
        return plainly(*lanes)

    def plainly(*lanes: Lane) -> Lane:
        count = 1 if name == "ldexp" else len(lanes)
        lanes = (*(prepare(flags, lane) for lane in lanes[:count]), *lanes[count:])
        bits = [lane.bits for lane in lanes]
        if name in ("fpext", "fptrunc"):
            result = wanted.from_float(given, *bits)
        else:
            result = (given.with_sign if name in ("fneg", "fabs", "copysign") else given.calculate)(
                name, *bits
            )
        return wanted.loosened(flags, Lane(result, any_of(lane.poison for lane in lanes)))

    return lanewise(operation, *operands)


def _float(run: Run, instruction: Instruction) -> Lanes:
    types = instruction.operands[0].type, instruction.type
    return float_operation(run, instruction.opcode, instruction.flags, types, run.operands(instruction))


def _compare_floats(run: Run, instruction: Compare) -> Lanes:
    format = run.format(instruction.operands[0].type)

    def operation(*lanes: Lane) -> Lane:
        a, b = (format.checked(instruction.flags, lane) for lane in lanes)
        return Lane(format.compare(instruction.predicate, a.bits, b.bits), a.poison | b.poison)

    return lanewise(operation, *run.operands(instruction))


def _to_integer(run: Run, instruction: Instruction) -> Lanes:
    format, width = run.format(instruction.operands[0].type), run.shapes[instruction.type].lane.bits
    return [
        Lane(*format.to_integer(lane.bits, width, instruction.opcode == "fptosi")).spoilt(lane.poison)
        for lane in run.operand(instruction, 0)
    ]


def _to_float(run: Run, instruction: Instruction) -> Lanes:
    format, is_signed = run.format(instruction.type), instruction.opcode == "sitofp"
    if instruction.flags - {"nneg"}:
        raise Unproved("fast-math flags on a conversion from an integer")
    return [
        Lane(format.from_integer(x.bits, is_signed), x.poison | (x.bits.sign if instruction.flags else FALSE))
        for x in run.operand(instruction, 0)
    ]


def with_flags(run: Run, flags: frozenset[str], type: Type, value: Lanes) -> Lanes:
    """Fast-math flags on a value that is only passed on."""
    pairs = zip(scalars_of(run.shapes[type]), value, strict=True) if flags else ()
    return [
        run.format(x.type).loosened(flags, y) if isinstance(x.type, FloatType) else y for x, y in pairs
    ] or value


def _select(run: Run, instruction: Instruction) -> Lanes:
    operands = run.operands(instruction)
    if not operands[1]:
        return []
    chosen = lanewise(lambda test, a, b: either(test.bits, a, b).spoilt(test.poison), *operands)
    return with_flags(run, instruction.flags, instruction.type, chosen)


def _freeze(run: Run, instruction: Instruction) -> Lanes:
    value, frozen = run.choices.renew(run.value(instruction.operands[0]), "fixed"), []
    for shape, lane in zip(scalars_of(run.shapes[instruction.type]), value, strict=True):
        if lane.poison is not FALSE:
            anything = run.choices.make("fixed", shape.bits, "freeze")
            lane = either(
                lane.poison,
                Lane(anything, FALSE, NOWHERE if shape.is_pointer else WILD),
                lane._replace(poison=FALSE),
            )
        frozen.append(lane)
    return frozen


def _is_lane(index: Lane, place: int) -> Term:
    return FALSE if place >> index.bits.width else eq(index.bits, place)


def _is_astray(index: Lane, count: int) -> Term:
    return index.poison | (FALSE if count >> index.bits.width else ~ult(index.bits, count))


def _extract_element(run: Run, instruction: Instruction) -> Lanes:
    vector, (index,) = run.operands(instruction)
    found = vector[0]
    for place, lane in enumerate(vector[1:], 1):
        found = either(_is_lane(index, place), lane, found)
    return [found.spoilt(_is_astray(index, len(vector)))]


def _insert_element(run: Run, instruction: Instruction) -> Lanes:
    vector, (new,), (index,) = run.operands(instruction)
    astray = _is_astray(index, len(vector))
    return [either(_is_lane(index, place), new, old).spoilt(astray) for place, old in enumerate(vector)]


def _shuffle(run: Run, instruction: ShuffleVector) -> Lanes:
    first, second = run.operands(instruction)
    poison = Lane(const(0, first[0].bits.width), TRUE)
    return copied(run, [poison if place < 0 else (first + second)[place] for place in instruction.mask])


def copied(run: Run, lanes: Lanes) -> Lanes:
    """Each copy of a lane is a use of its own."""
    return [
        run.choices.renew([x], "loose", frozenset([n]))[0] if x in lanes[:n] else x
        for n, x in enumerate(lanes)
    ]


def _span(run: Run, instruction: ExtractValue | InsertValue) -> slice:
    shape, start = run.shapes[instruction.operands[0].type], 0
    for index in instruction.indices:
        start += sum(len(scalars_of(member)) for _, member in shape.members[:index])
        shape = shape.members[index][1]
    return slice(start, start + len(scalars_of(shape)))


def _insert_value(run: Run, instruction: InsertValue) -> Lanes:
    whole, member = run.operands(instruction)
    span = _span(run, instruction)
    return whole[: span.start] + member + whole[span.stop :]


HANDLERS: Final[dict[str, Handler]] = {
    **dict.fromkeys(INTEGER_OPCODES, _arithmetic),
    **dict.fromkeys((*FLOAT_OPCODES, "fneg", "fpext", "fptrunc"), _float),
    **dict.fromkeys(("trunc", "zext", "sext", "ptrtoint", "inttoptr"), _resize),
    **dict.fromkeys(("fptoui", "fptosi"), _to_integer),
    **dict.fromkeys(("uitofp", "sitofp"), _to_float),
    "bitcast": _bitcast,
    "icmp": _compare,
    "fcmp": _compare_floats,
    "select": _select,
    "freeze": _freeze,
    "extractelement": _extract_element,
    "insertelement": _insert_element,
    "shufflevector": _shuffle,
    "extractvalue": lambda run, instruction: run.operand(instruction, 0)[_span(run, instruction)],
    "insertvalue": _insert_value,
}
