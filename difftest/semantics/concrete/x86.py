"""Arithmetic and shuffling intrinsics of x86's vector units, which LLVM makes plain IR where it can."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable
from functools import partial
from typing import Any, Final

from difftest.ir.calls import CallBase
from difftest.semantics.concrete import floats, integers, masked, rounding
from difftest.semantics.concrete.float_operations import float_operation
from difftest.semantics.concrete.machine import Intrinsic, Machine
from difftest.semantics.concrete.operations import evaluate
from difftest.semantics.concrete.shapes import Shape
from difftest.semantics.concrete.values import POISON, Datum, Fuzzy, Unmodelled, has_poison, masks, signed

_MODES: Final = {4: "tonearest", 8: "tonearest", 9: "downward", 10: "upward", 11: "towardzero"}
_GROUP_BITS: Final = 128
"""Most of them treat each group of this many bits apart from the others."""


def _shapes(machine: Machine, call: CallBase) -> tuple[Shape, Shape]:
    """Of a lane of the first operand, and of the result."""
    return machine.shapes[call.operands[0].type].lane, machine.shapes[call.type].lane


def _each(machine: Machine, call: CallBase, operation: Callable[..., int], *columns: Any) -> Datum:
    """`operation` takes the width of an operand's lane, then one lane of each column."""
    old, new = _shapes(machine, call)

    def wrapped(*lanes: int) -> int:
        return operation(old.bits, *lanes) & new.mask

    return [evaluate(machine, wrapped, row, new.mask, False) for row in zip(*columns, strict=True)]


def _plain(operation: Callable[..., int]) -> Intrinsic:
    return lambda machine, call, arguments: _each(machine, call, operation, *arguments)


def _shift(kind: str, count: str, machine: Machine, call: CallBase, arguments: list[Datum]) -> Datum:
    """The count is a number ("i"), one for each lane ("v"), or the low 64 bits of a vector."""
    lanes, places = arguments
    parts = (
        [places]
        if count == "v"
        else [[x] * len(lanes) for x in ([places] if count else places[: len(places) // 2])]
    )

    def operation(width: int, value: int, *pieces: int) -> int:
        by = min(sum(piece << width * index for index, piece in enumerate(pieces)), width)
        return value << by if kind == "ll" else (signed(value, width) if kind == "ra" else value) >> by

    return _each(machine, call, operation, lanes, *parts)


def _interleaved(machine: Machine, call: CallBase, first: list[Datum], second: list[Datum]) -> list[Datum]:
    """A group from one, then a group from the other."""
    size = _GROUP_BITS // _shapes(machine, call)[0].bits
    return [
        lane for at in range(0, len(first), size) for side in (first, second) for lane in side[at : at + size]
    ]


def _horizontal(name: str, saturates: str, machine: Machine, call: CallBase, arguments: list[Datum]) -> Datum:
    def operation(width: int, left: int, right: int) -> int:
        result: int = getattr(operator, name)(signed(left, width), signed(right, width))
        return integers.clamp(result, width, True) if saturates else result

    lanes = _interleaved(machine, call, *arguments)
    return _each(machine, call, operation, lanes[::2], lanes[1::2])


def _pack(kind: str, machine: Machine, call: CallBase, arguments: list[Datum]) -> Datum:
    lanes = _interleaved(machine, call, *arguments)
    return _each(
        machine, call, lambda width, x: integers.clamp(signed(x, width), width // 2, kind == "ss"), lanes
    )


def _multiply_and_add(machine: Machine, call: CallBase, arguments: list[Datum]) -> Datum:
    """Of words; or, with saturation, of unsigned bytes by signed ones."""

    def operation(width: int, a: int, b: int, c: int, d: int) -> int:
        if width == 8:
            return integers.clamp(a * signed(c, 8) + b * signed(d, 8), 16, True)
        return signed(a, width) * signed(c, width) + signed(b, width) * signed(d, width)

    return _each(machine, call, operation, *(side[start::2] for side in arguments for start in (0, 1)))


def _pick(machine: Machine, control: Datum, used: int, choose: Callable[[int], Datum]) -> Datum:
    """Only the bits of `control` that are `used` matter."""
    if has_poison(control) or (isinstance(control, Fuzzy) and control.undef & used and machine.is_source):
        return POISON
    return choose(machine.pick(control) & used if not machine.is_source else masks(control)[0] & used)


def _permute(kind: str, machine: Machine, call: CallBase, arguments: list[Datum]) -> Datum:
    """pshufb and vpermilvar keep within a group, and vpermi2var reads two vectors."""
    table, controls = arguments[0] + arguments[2] if arguments[2:] else arguments[0], arguments[1]
    shape = _shapes(machine, call)[0]
    size = _GROUP_BITS // shape.bits if kind in ("pshuf", "vpermilvar") else len(table)
    skipped = int(kind == "vpermilvar" and shape.bits == 64)
    used = size - 1 << skipped | 0x80 * (kind == "pshuf")

    def choose(start: int, control: int) -> Datum:
        return 0 if kind == "pshuf" and control & 0x80 else table[start + (control >> skipped)]

    return [_pick(machine, x, used, partial(choose, n - n % size)) for n, x in enumerate(controls)]


def _blend(machine: Machine, call: CallBase, arguments: list[Datum]) -> Datum:
    shape = _shapes(machine, call)[0]
    rows = zip(*arguments, strict=True)
    return [
        _pick(machine, x, 1 << shape.bits - 1, partial(lambda a, b, on: b if on else a, a, b))
        for a, b, x in rows
    ]


def _signs(machine: Machine, call: CallBase, arguments: list[Datum]) -> Datum:
    old, new = _shapes(machine, call)
    return evaluate(
        machine,
        lambda *lanes: sum(x >> old.bits - 1 << n for n, x in enumerate(lanes)),
        arguments[0],
        new.mask,
        False,
    )


def _logic(machine: Machine, call: CallBase, arguments: list[Datum]) -> Datum:
    """The last operand is a truth table."""

    def operation(_width: int, a: int, b: int, c: int) -> int:
        terms = (
            (a if row & 4 else ~a) & (b if row & 2 else ~b) & (c if row & 1 else ~c)
            for row in range(8)
            if arguments[3] >> row & 1
        )
        return sum(terms)

    return _each(machine, call, operation, *arguments[:3])


def _bits(name: str, machine: Machine, call: CallBase, arguments: list[Datum]) -> Datum:
    def operation(value: int, control: int) -> int:
        if name in ("bzhi", "bextr"):
            start, length = (0, control & 255) if name == "bzhi" else (control & 255, control >> 8 & 255)
            return value >> start & (1 << length) - 1
        places = enumerate(place for place in range(control.bit_length()) if control >> place & 1)
        return sum((value >> n & 1) << at if name == "pdep" else (value >> at & 1) << n for n, at in places)

    return evaluate(machine, operation, arguments, machine.shapes[call.type].mask, False)


def _on_floats(
    mask: str, name: str, extent: str, machine: Machine, call: CallBase, arguments: list[Datum]
) -> Datum:
    """On every lane ("p") or the first ("s"). A vector to fall back on, a mask and a rounding may follow."""
    first, second, *rest = arguments
    type, shape = call.type.scalar, _shapes(machine, call)[0]
    if not (mode := _MODES.get(rest[-1] if rest else 4)):
        raise Unmodelled("arithmetic in an unknown rounding mode")

    def extreme(left: int, right: int) -> int:
        wins = floats.compare(
            "olt" if name == "min" else "ogt", floats.value_of(type, left), floats.value_of(type, right)
        )
        return left if wins else right

    def lane(left: Datum, right: Datum) -> Datum:
        if name in ("min", "max"):
            return evaluate(machine, extreme, (left, right), shape.mask, False)
        return rounding.operation(machine, mode, f"f{name}", frozenset(), (type, type), (left, right))

    if extent == "p":
        return list(map(lane, first, second))
    result = lane(first[0], second[0])
    return [
        _pick(machine, rest[1], 1, lambda on: result if on else rest[0][0]) if mask else result,
        *first[1:],
    ]


def _subtract_and_add(machine: Machine, call: CallBase, arguments: list[Datum]) -> Datum:
    types = call.type.scalar, call.type.scalar
    rows = enumerate(zip(*arguments, strict=True))
    return [float_operation(machine, "fadd" if n & 1 else "fsub", frozenset(), types, x) for n, x in rows]


def _masked(machine: Machine, call: CallBase, arguments: list[Datum]) -> Datum:
    """A load, or with a value a store. A lane is on if its mask is negative."""
    base, mask, *value = arguments
    shape = machine.shapes[call.operands[2].type if value else call.type]
    mask = [_pick(machine, lane, 1 << shape.lane.bits - 1, lambda sign: int(sign > 0)) for lane in mask]
    if value:
        return masked.store_lanes(machine, call, masked.addresses(base, shape), mask, value[0], shape.lane)
    return masked.load_lanes(machine, call, masked.addresses(base, shape), mask, shape.zero())


_PATTERNS: Final[dict[str, Callable[..., Datum]]] = {
    r"ps(ll|rl|ra)([iv]?)\.[wdq]": _shift,
    r"()(add|sub|mul|div|min|max)\.([ps])[sd]": _on_floats,
    r"(mask)\.(add|sub|mul|div|min|max)\.(s)[sd]\.round": _on_floats,
    r"ph(add|sub)\.(s?)[wd]": _horizontal,
    r"pack(ss|us)(?:wb|dw)": _pack,
    r"pmadd\.wd|pmadd\.ub\.sw|pmaddw\.d|pmaddubs\.w": _multiply_and_add,
    r"(pshuf|vpermilvar|permvar|vpermi2var|perm)(?:\.[a-z]{1,2}|d|ps)": _permute,
    r"addsub\.p[sd]": _subtract_and_add,
    r"mask(?:load|store)\.(?:p[sd]|[dq])": _masked,
    r"pblendvb|blendv\.?p[sd]": _blend,
    r"pmovmskb|movmsk\.p[sd]": _signs,
    r"pternlog\.[dq]": _logic,
    r"(bzhi|bextr|pdep|pext)i?\.(?:32|64|u32|u64)": _bits,
    r"pavg\.[bw]": _plain(lambda _, a, b: a + b + 1 >> 1),
    r"psign\.[bwd]": _plain(lambda width, a, b: -a if b >> width - 1 else a if b else 0),
    r"pmulh\.w": _plain(lambda width, a, b: signed(a, width) * signed(b, width) >> width),
    r"pmulhu\.w": _plain(lambda width, a, b: a * b >> width),
    r"pmul\.hr\.sw": _plain(lambda width, a, b: (signed(a, width) * signed(b, width) >> 14) + 1 >> 1),
}
_NAME: Final = re.compile(r"x86\.(?:ss?se\d*|avx\d*|bmi|tbm)\.(.*?)(?:\.(?:128|256|512))?")


def find(family: str) -> Intrinsic | None:
    named = _NAME.fullmatch(family)
    for pattern, perform in (
        _PATTERNS.items() if named and ("ssse3" not in family or family.endswith("128")) else ()
    ):
        if named and (found := re.fullmatch(pattern, named[1])):
            return partial(perform, *found.groups())
    return None
