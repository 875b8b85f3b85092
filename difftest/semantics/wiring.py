"""For intrinsics of one target whose arithmetic is not known: what each lane of the result depends on.

That is enough to judge a rewrite that drops the lanes which nothing uses. Both engines take each `Part` for
some function of its inputs, so what they pass is right whichever function it is.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import Final, NamedTuple, TypeAlias

from difftest.ir.calls import CallBase
from difftest.ir.constants import ConstantInt
from difftest.ir.types import VectorType


class Tap(NamedTuple):
    """A lane of an operand, to which a constant may be added. A scalar has one lane."""

    operand: int
    lane: int = 0
    plus: int = 0


class Part(NamedTuple):
    """Equal names mean the same function."""

    name: str
    inputs: list[Tap]


Wire: TypeAlias = Part | Tap | int | None
"""A lane is computed, copied, a constant, or poison."""

_VOLATILE: Final = 1 << 31


def _count(call: CallBase, operand: int | None = None) -> int:
    type = call.type if operand is None else call.operands[operand].type
    return type.count if isinstance(type, VectorType) else 1


def _whole(call: CallBase, start: int = 0) -> list[Tap]:
    return [Tap(n, lane) for n in range(start, call.argument_count) for lane in range(_count(call, n))]


def _constant(call: CallBase, operand: int) -> int | None:
    value = call.arguments[operand]
    return value.value if isinstance(value, ConstantInt) else None


def _first_lane(name: str, call: CallBase) -> Iterator[Wire]:
    """x86's scalar operations. The other lanes pass through from the first operand."""
    yield Part(name, [Tap(n) for n in range("sse41.round" in name, call.argument_count)])
    yield from (0 if "vfrcz" in name else Tap(0, lane) for lane in range(1, _count(call)))


def _carryless(_name: str, call: CallBase) -> Iterator[Wire]:
    if (halves := _constant(call, 2)) is not None:
        for lane in range(_count(call)):
            factors = [Tap(n, lane & ~1 | halves >> 4 * n & 1) for n in (0, 1)]
            yield Part(f"x86.pclmulqdq {lane & 1}", factors)


def _insert(_name: str, call: CallBase) -> Iterator[Wire]:
    if (how := _constant(call, 2)) is not None:
        for lane in range(4):
            yield 0 if how >> lane & 1 else Tap(1, how >> 6) if lane == how >> 4 & 3 else Tap(0, lane)


def _is_plain(call: CallBase) -> bool:
    """AMDGPU's last operand is a cache policy."""
    policy = _constant(call, call.argument_count - 1)
    return policy is not None and not policy & _VOLATILE


def _buffer(name: str, call: CallBase) -> Iterator[Wire]:
    """Lanes lie one after another from an offset, unless a format says what they are."""
    size, odd = divmod(getattr(call.type.scalar, "bits", 1), 8)
    for lane in range(_count(call)) if _is_plain(call) and not odd else ():
        if "format" in name or "tbuffer" in name:
            yield Part(f"{name} {lane}", _whole(call))
        else:
            offset = 2 if "struct" in name else 1
            yield Part(name, [x._replace(plus=lane * size * (x.operand == offset)) for x in _whole(call)])


def _image(name: str, call: CallBase) -> Iterator[Wire]:
    """The first operand picks the channels, which are packed together."""
    if (mask := _constant(call, 0)) and mask < 16 and _is_plain(call):
        channels: list[Wire] = [Part(f"{name} {n}", _whole(call, 1)) for n in range(4) if mask >> n & 1]
        yield from (channels + [None] * _count(call))[: _count(call)]


def _texels(name: str, call: CallBase) -> Iterator[Wire]:
    return (Part(f"{name} {lane}", _whole(call)) for lane in range(_count(call)) if _is_plain(call))


_PATTERNS: Final[dict[str, Callable[[str, CallBase], Iterator[Wire]]]] = {
    r"x86\.(sse2?\.(cmp|min|max|rcp|rsqrt|u?comi\w+)|sse41\.round|xop\.vfrcz)\.s[sd]": _first_lane,
    r"x86\.avx512\.(vcomi|mask\.cmp)\.s[sd]": _first_lane,
    r"x86\.avx512\.mask\.(add|sub|mul|div|min|max)\.s[sd]\.round": _first_lane,
    r"x86\.(sse2?|avx512)\.v?cvtt?s[sd]2u?si(32|64)?": _first_lane,
    r"x86\.pclmulqdq(\.256|\.512)?": _carryless,
    r"x86\.sse41\.insertps": _insert,
    r"amdgcn\.(s|(raw|struct)(\.ptr)?)\.t?buffer\.load(\.format)?": _buffer,
    r"amdgcn\.image\.(sample|load|getlod|getresinfo)\.(?!.*nortn).*": _image,
    r"amdgcn\.image\.gather4\..*": _texels,
}


def wires(family: str, call: CallBase) -> list[Wire]:
    """One for each lane of the result; none if the intrinsic is not of these."""
    for pattern, lay_out in () if call.type.is_aggregate or call.type.is_scalable else _PATTERNS.items():
        if re.fullmatch(pattern, family):
            types = " ".join(each.type.scalar.text for each in (call, *call.arguments))
            return [
                wire._replace(name=f"{wire.name} ({types})") if isinstance(wire, Part) else wire
                for wire in lay_out(family, call)
            ]
    return []
