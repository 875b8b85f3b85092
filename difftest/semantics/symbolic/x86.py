"""The integer intrinsics of x86's vector units, which LLVM turns into plain IR where it can."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from typing import Final

from difftest.semantics.symbolic import integers
from difftest.semantics.symbolic.terms import Term, any_of, binary, const, eq, extract, ite, resize, ult
from difftest.semantics.symbolic.values import Lane, Lanes, either

_GROUP_BITS: Final = 128
"""Most of them treat each group of this many bits apart from the others."""
_NAME: Final = re.compile(r"x86\.(?:sse\d*|avx\d*|ssse3(?=.*128)|bmi|tbm)\.(.*?)(?:\.(?:128|256|512))?")


def _each(operation: Callable[..., Term], *columns: Lanes) -> Lanes:
    rows = zip(*columns, strict=True)
    return [Lane(operation(*(x.bits for x in row)), any_of(x.poison for x in row)) for row in rows]


def _doubled(bits: Term, is_signed: bool = True) -> Term:
    return resize(bits, 2 * bits.width, is_signed)


def _upper(bits: Term) -> Term:
    return extract(bits, bits.width // 2, bits.width // 2)


def _saturated(name: str, a: Term, b: Term) -> Term:
    return integers.INTRINSICS[f"s{name}.sat"](a, b).bits


def _shift(kind: str, count: str, lanes: Lanes, places: Lanes) -> Lanes:
    """The count is a number ("i"), one for each lane ("v"), or the low 64 bits of a vector."""
    if count != "v":
        parts = places if count else places[: len(places) // 2]
        places = [Lane(integers.joined(x.bits for x in parts), any_of(x.poison for x in parts))] * len(lanes)

    def operation(value: Term, by: Term) -> Term:
        by = ite(ult(by, value.width), resize(by, value.width), const(value.width, value.width))
        return binary({"ll": "bvshl", "rl": "bvlshr", "ra": "bvashr"}[kind], value, by)

    return _each(operation, lanes, places)


def _interleaved(*sides: Lanes) -> Lanes:
    """A group from one, then a group from the other."""
    size = _GROUP_BITS // sides[0][0].bits.width
    return [lane for at in range(0, len(sides[0]), size) for side in sides for lane in side[at : at + size]]


def _horizontal(name: str, saturates: str, *sides: Lanes) -> Lanes:
    lanes = _interleaved(*sides)
    operation = partial(_saturated, name) if saturates else partial(binary, f"bv{name}")
    return _each(operation, lanes[::2], lanes[1::2])


def _pack(kind: str, *sides: Lanes) -> Lanes:
    def operation(bits: Term) -> Term:
        half = resize(bits, bits.width // 2)
        floor = integers.least(half.width) if kind == "ss" else const(0, half.width)
        return ite(eq(_doubled(half, kind == "ss"), bits), half, ite(bits.sign, floor, ~floor))

    return _each(operation, _interleaved(*sides))


def _multiply_and_add(*sides: Lanes) -> Lanes:
    """Of words; or, with saturation, of unsigned bytes by signed ones."""

    def operation(a: Term, b: Term, c: Term, d: Term) -> Term:
        first, second = (_doubled(x, x.width > 8) * _doubled(y) for x, y in ((a, c), (b, d)))
        return first + second if a.width > 8 else _saturated("add", first, second)

    return _each(operation, *(side[start::2] for side in sides for start in (0, 1)))


def _permute(kind: str, table: Lanes, controls: Lanes, more: Lanes | None = None) -> Lanes:
    """pshufb and vpermilvar keep within a group, and vpermi2var reads two vectors."""
    table, width, found = table + (more or []), table[0].bits.width, []
    size = _GROUP_BITS // width if kind in ("pshuf", "vpermilvar") else len(table)
    for place, control in enumerate(controls):
        lanes, bit = table[place - place % size :][:size], int(kind == "vpermilvar" and width == 64)
        while lanes[1:]:
            test, bit = extract(control.bits, bit, 1), bit + 1
            lanes = [either(test, odd, even) for even, odd in zip(lanes[::2], lanes[1::2], strict=True)]
        lane = either(control.bits.sign, Lane(const(0, width)), lanes[0]) if kind == "pshuf" else lanes[0]
        found.append(lane.spoilt(control.poison))
    return found


def _blend(*columns: Lanes) -> Lanes:
    return [either(x.bits.sign, b, a).spoilt(x.poison) for a, b, x in zip(*columns, strict=True)]


def _signs(lanes: Lanes) -> Lanes:
    return [Lane(resize(integers.joined(x.bits.sign for x in lanes), 32), any_of(x.poison for x in lanes))]


def _logic(*operands: Lanes) -> Lanes:
    """The last operand is a truth table."""

    def operation(*inputs: Term) -> Term:
        rows = [const(-((operands[3][0].bits.data >> row) & 1), inputs[0].width) for row in range(8)]
        for bits in reversed(inputs):
            rows = [
                odd & bits | even & ~bits if odd is not even else odd
                for even, odd in zip(rows[::2], rows[1::2], strict=True)
            ]
        return rows[0]

    return _each(operation, *operands[:3])


def _field(name: str, *operands: Lanes) -> Lanes:
    """The control gives a length, and for bextr a start below it."""

    def operation(value: Term, control: Term) -> Term:
        start, length = (resize(extract(control, at, 8), value.width) for at in (0, 8))
        value, length = (value, start) if name == "bzhi" else (binary("bvlshr", value, start), length)
        return value & ~binary("bvshl", const(-1, value.width), length)

    return _each(operation, *operands)


def _spread(name: str, *operands: Lanes) -> Lanes:
    """pdep moves the low bits to where a mask has ones, and pext moves those back."""

    def operation(value: Term, mask: Term) -> Term:
        found = count = const(0, value.width)
        for place, is_on in enumerate(integers.pieces(mask, 1)):
            origin, end = (count, place) if name == "pdep" else (place, count)
            found |= ite(is_on, binary("bvshl", binary("bvlshr", value, origin) & 1, end), found & 0)
            count += resize(is_on, value.width)
        return found

    return _each(operation, *operands)


_PATTERNS: Final[dict[str, Callable[..., Lanes]]] = {
    r"ps(ll|rl|ra)([iv]?)\.[wdq]": _shift,
    r"ph(add|sub)\.(s?)[wd]": _horizontal,
    r"pack(ss|us)(?:wb|dw)": _pack,
    r"pmadd\.wd|pmadd\.ub\.sw|pmaddw\.d|pmaddubs\.w": _multiply_and_add,
    r"(pshuf(?=\.b)|vpermilvar|permvar|vpermi2var|perm)(?:\.[a-z]{1,2}|d|ps)": _permute,
    r"pblendvb|blendv\.?p[sd]": _blend,
    r"pmovmskb|movmsk\.p[sd]": _signs,
    r"pternlog\.[dq]": _logic,
    r"(bzhi|bextr)i?\.u?(?:32|64)": _field,
    r"(pdep|pext)\.(?:32|64)": _spread,
    r"pavg\.[bw]": partial(
        _each, lambda a, b: extract(_doubled(a, False) + _doubled(b, False) + 1, 1, a.width)
    ),
    r"psign\.[bwd]": partial(_each, lambda a, b: ite(b.sign, -a, ite(eq(b, 0), b, a))),
    r"pmulh\.w": partial(_each, lambda a, b: _upper(_doubled(a) * _doubled(b))),
    r"pmulhu\.w": partial(_each, lambda a, b: _upper(_doubled(a, False) * _doubled(b, False))),
    r"pmul\.hr\.sw": partial(_each, lambda a, b: extract(_doubled(a) * _doubled(b) + (1 << 14), 15, 16)),
}


def find(family: str) -> Callable[..., Lanes] | None:
    """It takes the arguments."""
    if named := _NAME.fullmatch(family):
        for pattern, perform in _PATTERNS.items():
            if found := re.fullmatch(pattern, named[1]):
                return partial(perform, *found.groups())
    return None
