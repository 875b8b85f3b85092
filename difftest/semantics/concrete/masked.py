"""Intrinsics that read or write memory lane by lane, under a mask."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import count
from typing import Final

from difftest.ir.calls import CallBase
from difftest.semantics.concrete.accesses import deposit, fetch
from difftest.semantics.concrete.machine import Intrinsic, Machine
from difftest.semantics.concrete.pointers import is_aligned
from difftest.semantics.concrete.shapes import Shape
from difftest.semantics.concrete.values import (
    NOWHERE,
    POISON,
    Datum,
    Pointer,
    UndefinedBehaviour,
    Unmodelled,
    has_poison,
    is_null,
)
from difftest.semantics.concrete.vectors import combine, known


def addresses(base: Datum, shape: Shape, stride: int | None = None) -> Iterator[Datum]:
    """Of each lane in turn. `base` is a vector of them, or the first."""
    if base.__class__ is list:
        yield from base
        return
    if is_null(base):
        base = base._replace(via=(NOWHERE,))
    if stride is None and shape.lane.bits & 7:
        raise Unmodelled("a masked access to lanes that are not whole bytes")
    for offset in count(0, shape.lane.size if stride is None else stride):
        yield base._replace(offset=base.offset + offset) if base.__class__ is Pointer else base


def load_lanes(
    machine: Machine, call: CallBase, places: Iterator[Datum], mask: list[Datum], rest: list[Datum]
) -> Datum:
    lane, lanes = machine.shapes[call.type].lane, list(rest)
    machine.steps += len(mask) // 2
    for index, (is_active, place) in enumerate(zip(mask, places, strict=False)):
        if has_poison(is_active) and not machine.is_source:
            lanes[index] = POISON
        elif is_on(machine, is_active):
            lanes[index] = fetch(machine, call, place, lane)
    return lanes


def store_lanes(
    machine: Machine,
    call: CallBase,
    places: Iterator[Datum],
    mask: list[Datum],
    lanes: list[Datum],
    shape: Shape | None = None,
) -> None:
    """`shape` is a lane's, if not of the first operand."""
    shape = shape or machine.shapes[call.operands[0].type].lane
    machine.steps += len(mask) // 2
    for is_active, place, lane in zip(mask, places, lanes, strict=False):
        if is_on(machine, is_active):
            deposit(machine, call, place, shape, lane)


def is_on(machine: Machine, lane: Datum) -> int:
    if has_poison(lane):
        raise UndefinedBehaviour("the mask of an access is poison", lane)
    return known(machine, lane, "a mask")


def aligned(base: Datum, align: int) -> Datum:
    """Before LLVM 22 the alignment was an operand; now it is an attribute, with this meaning."""
    if base.__class__ is list:
        return [aligned(lane, align) for lane in base]
    return POISON if base.__class__ is Pointer and not is_aligned(base, align or 1) else base


def _load(machine: Machine, call: CallBase, arguments: list[Datum]) -> Datum:
    base = aligned(*arguments[:2]) if len(arguments) == 4 else arguments[0]
    return load_lanes(machine, call, addresses(base, machine.shapes[call.type]), *arguments[-2:])


def _store(machine: Machine, call: CallBase, arguments: list[Datum]) -> None:
    base = aligned(*arguments[1:3]) if len(arguments) == 4 else arguments[1]
    store_lanes(
        machine, call, addresses(base, machine.shapes[call.operands[0].type]), arguments[-1], arguments[0]
    )


def _packed(machine: Machine, base: Datum, shape: Shape, mask: list[Datum]) -> Iterator[Datum]:
    places = addresses(base, shape)
    return iter([next(places) if is_on(machine, lane) else None for lane in mask])


def _expand(machine: Machine, call: CallBase, arguments: list[Datum]) -> Datum:
    base, mask, rest = arguments
    return load_lanes(machine, call, _packed(machine, base, machine.shapes[call.type], mask), mask, rest)


def _compress(machine: Machine, call: CallBase, arguments: list[Datum]) -> None:
    lanes, base, mask = arguments
    store_lanes(
        machine, call, _packed(machine, base, machine.shapes[call.operands[0].type], mask), mask, lanes
    )


def _histogram(name: str, machine: Machine, call: CallBase, arguments: list[Datum]) -> None:
    places, step, mask = arguments
    shape = machine.shapes[call.operands[1].type]
    for is_active, place in zip(mask, places, strict=True):
        if is_on(machine, is_active):
            total = combine(machine, name, frozenset(), shape.type, fetch(machine, call, place, shape), step)
            deposit(machine, call, place, shape, total)


def _matrix(machine: Machine, call: CallBase, arguments: list[Datum]) -> Datum:
    """A load, or with a value before the pointer a store."""
    *value, base, stride, is_volatile, rows, columns = arguments
    machine.require_defined(stride, "a stride")
    if is_volatile:
        raise Unmodelled("a volatile access to a matrix")
    if stride < rows:
        raise UndefinedBehaviour("a matrix's stride is less than its height")
    shape = machine.shapes[call.operands[0].type if value else call.type]
    if "align" not in call.attributes.parameter(len(value)):
        base = aligned(base, machine.shapes.layout.abi_align(shape.lane.type))
    tops = zip(range(columns), addresses(base, shape, stride * shape.lane.stride), strict=False)
    places = (place for _, top in tops for _, place in zip(range(rows), addresses(top, shape), strict=False))
    mask = [1] * shape.count
    return (
        store_lanes(machine, call, places, mask, *value)
        if value
        else load_lanes(machine, call, places, mask, mask)
    )


INTRINSICS: Final[dict[str, Intrinsic]] = {
    **dict.fromkeys(("masked.load", "masked.gather"), _load),
    **dict.fromkeys(("masked.store", "masked.scatter"), _store),
    **dict.fromkeys(("matrix.column.major.load", "matrix.column.major.store"), _matrix),
    **{f"vector.histogram.{name}": partial(_histogram, name) for name in ("add", "uadd.sat", "umax", "umin")},
    "masked.expandload": _expand,
    "masked.compressstore": _compress,
}
