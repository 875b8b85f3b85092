"""Intrinsics that work across the lanes of a vector."""

from __future__ import annotations

from functools import partial, reduce
from typing import Final

from difftest.ir.calls import CallBase
from difftest.ir.types import FloatType, Type
from difftest.semantics.concrete import integers
from difftest.semantics.concrete.float_operations import float_operation
from difftest.semantics.concrete.machine import Intrinsic, Machine
from difftest.semantics.concrete.operations import evaluate, integer_lane
from difftest.semantics.concrete.values import POISON, Datum, Undecided, has_poison, signed

_NO_FLAGS: Final = frozenset[str]()
_FLOAT_STEPS: Final = {
    "fadd": "fadd",
    "fmul": "fmul",
    "fmax": "maxnum",
    "fmin": "minnum",
    "fmaximum": "maximum",
    "fminimum": "minimum",
}
REDUCTIONS: Final = ("add", "mul", "and", "or", "xor", "smax", "smin", "umax", "umin", *_FLOAT_STEPS)


def combine(
    machine: Machine, name: str, flags: frozenset[str], type: Type, left: Datum, right: Datum
) -> Datum:
    """One step of a reduction."""
    if name[0] == "f":
        return float_operation(machine, _FLOAT_STEPS.get(name, name), flags, (type, type), (left, right))
    shape = machine.shapes[type]
    if name in integers.BINARY:
        return integer_lane(machine, name, _NO_FLAGS, shape, left, right)
    return evaluate(
        machine,
        lambda a, b: (integers.INTRINSICS[name](shape.bits, a, b) or 0) & shape.mask,
        (left, right),
        shape.mask,
        False,
    )


def reduce_lanes(name: str, machine: Machine, call: CallBase, arguments: list[Datum]) -> Datum:
    """The vector comes last, after any value to start from."""
    return reduce(partial(combine, machine, name, call.flags, call.type), [*arguments[:-1], *arguments[-1]])


def _reduce_partly(name: str, machine: Machine, call: CallBase, arguments: list[Datum]) -> Datum:
    """Which lanes go where is not specified. The target's run picks a way, and the source's has leeway."""
    totals, lanes = list(arguments[0]), arguments[1]
    flags = call.flags | {"reassoc"} if name == "fadd" else _NO_FLAGS
    if machine.is_source:
        machine.leeway = "a partial reduction, whose lanes may be added in any way"
    for index, lane in enumerate(lanes):
        at = index % len(totals)
        totals[at] = combine(machine, name, flags, call.type.scalar, totals[at], lane)
    return totals


def known(machine: Machine, value: Datum, use: str) -> int:
    """A length or a mask's lane that is not poison."""
    if value.__class__ is not int and machine.is_source:
        raise Undecided(f"{use} is a value that the referee cannot predict")
    return int(machine.pick(value))


def _subvector(machine: Machine, call: CallBase, arguments: list[Datum]) -> Datum:
    """vector.extract, or with three arguments vector.insert."""
    whole, start = arguments[0], arguments[-1]
    is_insert = len(arguments) == 3
    part = machine.shapes[call.operands[1].type if is_insert else call.type]
    start *= machine.shapes.vscale if part.type.is_scalable else 1
    end = start + part.count
    if end > len(whole):
        return machine.shapes[call.type].poison()
    return [*whole[:start], *arguments[1], *whole[end:]] if is_insert else whole[start:end]


def _splice(direction: int, machine: Machine, _call: CallBase, arguments: list[Datum]) -> Datum:
    """Before LLVM 22 there was one intrinsic, whose offset was negative for `right`."""
    first, second, offset = arguments
    count = len(first)
    if has_poison(offset):
        return [POISON] * count
    offset = known(machine, offset, "an offset")
    if not direction:
        direction, offset = (-1, -signed(offset, 32)) if offset >> 31 else (1, offset)
    start = offset if direction > 0 else count - offset
    return [*first, *second][start : start + count] if offset <= count else [POISON] * count


def _steps(machine: Machine, call: CallBase, _arguments: list[Datum]) -> Datum:
    shape = machine.shapes[call.type]
    return [index & shape.lane.mask for index in range(shape.count)]


def _active_lanes(machine: Machine, call: CallBase, arguments: list[Datum]) -> Datum:
    lanes = range(machine.shapes[call.type].count)
    return [
        evaluate(machine, partial(lambda n, base, end: int(base + n < end), n), arguments, 1, False)
        for n in lanes
    ]


def _vector_length(machine: Machine, call: CallBase, arguments: list[Datum]) -> Datum:
    """Hardware may share what is left evenly among the iterations, where that is its last two."""
    most = arguments[1] * (machine.shapes.vscale if arguments[2] else 1)

    def operation(count: int) -> int:
        if most < count < 2 * most and machine.world.decide("vector lengths are balanced", (False, True)):
            return (count + 1) // 2
        return int(min(count, most))

    return evaluate(machine, operation, arguments[:1], machine.shapes[call.type].mask, False)


def _set_vector_length(machine: Machine, call: CallBase, arguments: list[Datum]) -> Datum:
    """RISC-V's own way to ask. The last two operands encode a lane's width and a number of registers."""
    *wanted, width, registers = arguments
    machine.shapes.uses_vscale = True
    most = (64 * machine.shapes.vscale << registers) >> width + 3 + (8 if registers > 4 else 0)
    if not most:
        raise Undecided("a vector register too small for its lanes")
    return _vector_length(machine, call, [*wanted, most, 0]) if wanted else most


def count_trailing_zeros(machine: Machine, call: CallBase, arguments: list[Datum]) -> Datum:
    def operation(*lanes: int) -> int | None:
        count = next((index for index, lane in enumerate(lanes) if lane), len(lanes))
        return None if (arguments[1] and count == len(lanes)) or count > mask else count

    mask = machine.shapes[call.type].mask
    return evaluate(machine, operation, arguments[0], mask, bool(arguments[1]))


def _last_active(machine: Machine, _call: CallBase, arguments: list[Datum]) -> Datum:
    lanes, mask, otherwise = arguments
    for lane, is_active in zip(reversed(lanes), reversed(mask), strict=True):
        if has_poison(is_active):
            return POISON
        if known(machine, is_active, "a mask"):
            return lane
    return otherwise


def _compress(machine: Machine, _call: CallBase, arguments: list[Datum]) -> Datum:
    lanes, mask, rest = arguments
    if has_poison(mask):
        return [POISON] * len(lanes)
    kept = [lane for lane, is_active in zip(lanes, mask, strict=True) if known(machine, is_active, "a mask")]
    return kept + rest[len(kept) :]


def _match(machine: Machine, _call: CallBase, arguments: list[Datum]) -> Datum:
    lanes, needles, mask = arguments
    rows = zip(mask, lanes, strict=True)
    return [
        on and evaluate(machine, lambda on, x, *rest: int(on and x in rest), (on, x, *needles), 1, False)
        for on, x in rows
    ]


def _transpose(_machine: Machine, _call: CallBase, arguments: list[Datum]) -> Datum:
    lanes, rows, _ = arguments
    return [lane for row in range(rows) for lane in lanes[row::rows]]


def _multiply_matrices(machine: Machine, call: CallBase, arguments: list[Datum]) -> Datum:
    """Matrices are kept column by column."""
    left, right, rows, inner, columns = arguments
    prefix = "f" * isinstance(call.type.scalar, FloatType)
    flags = call.flags | {"reassoc"} if prefix else _NO_FLAGS
    add, multiply = (
        partial(combine, machine, prefix + name, flags, call.type.scalar) for name in ("add", "mul")
    )
    machine.steps += rows * inner * columns
    return [
        reduce(add, map(multiply, left[row::rows], right[column * inner : (column + 1) * inner]))
        for column in range(columns)
        for row in range(rows)
    ]


def _deinterleave(ways: int, _machine: Machine, _call: CallBase, arguments: list[Datum]) -> Datum:
    return [arguments[0][start::ways] for start in range(ways)]


INTRINSICS: Final[dict[str, Intrinsic]] = {
    **{f"vector.reduce.{name}": partial(reduce_lanes, name) for name in REDUCTIONS},
    **{f"vector.partial.reduce.{name}": partial(_reduce_partly, name) for name in ("add", "fadd")},
    **{f"vector.deinterleave{ways}": partial(_deinterleave, ways) for ways in range(2, 9)},
    **{
        f"vector.interleave{ways}": lambda _m, _c, parts: [x for row in zip(*parts, strict=True) for x in row]
        for ways in range(2, 9)
    },
    **dict.fromkeys(("vector.extract", "vector.insert"), _subvector),
    "vector.reverse": lambda _machine, _call, arguments: arguments[0][::-1],
    "vector.splice": partial(_splice, 0),
    "vector.splice.left": partial(_splice, 1),
    "vector.splice.right": partial(_splice, -1),
    "vector.extract.last.active": _last_active,
    "vector.compress": _compress,
    "vector.match": _match,
    "stepvector": _steps,
    "get.active.lane.mask": _active_lanes,
    "get.vector.length": _vector_length,
    **dict.fromkeys(("riscv.vsetvli", "riscv.vsetvlimax"), _set_vector_length),
    "cttz.elts": count_trailing_zeros,
    "matrix.transpose": _transpose,
    "matrix.multiply": _multiply_matrices,
}
