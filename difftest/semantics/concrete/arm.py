"""The intrinsics of Arm's vector units that LLVM makes from plain IR, or makes plain IR of."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import Final

from difftest.ir.calls import CallBase
from difftest.ir.types import I1, VOID
from difftest.semantics.concrete import integers, masked, operations, vectors
from difftest.semantics.concrete.accesses import fetch
from difftest.semantics.concrete.machine import Intrinsic, Machine
from difftest.semantics.concrete.operations import evaluate
from difftest.semantics.concrete.values import POISON, Datum, Fuzzy, Unmodelled, has_poison

_BYTES_IN_A_GRANULE: Final = 16
_OPERATIONS: Final = "f?add|f?sub|f?mul|fdiv|and|orr|eor|[su]min|[su]max|mla|mls|lsl|lsr|asr"
_UNGOVERNED: Final = re.compile(r"wrffr|zip|uzp|trn|rev(?![bhwd])|punpk|psel|pmov")
_ZEROING: Final = re.compile(r"(ld|f?cmp|fac).*|.*\.z|cntp|compact|pnext|(?:[su]?add|e?or|umax)q?v")
_NOT_MERGING: Final = re.compile(r".*\.u|splice|compact|pfirst|pnext|brk.*|clast.*|hist.*|n?match")
_SPELLINGS: Final = {"orr": "or", "eor": "xor"}


def _split(
    machine: Machine, call: CallBase, arguments: list[Datum], at: int, count: int
) -> tuple[Datum, Datum]:
    """The mask of SVE, which comes first, and the pointer. A 32-bit Arm puts an alignment last."""
    if ".sve." in call.callee_name:
        return arguments[at], arguments[at + 1]
    if call.callee_name.startswith("llvm.arm."):
        return [1] * count, masked.aligned(arguments[0], arguments[-1])
    return [1] * count, arguments[at]


def _load(ways: str, machine: Machine, call: CallBase, arguments: list[Datum]) -> Datum:
    """Of vectors whose lanes alternate in memory. A lane that is off is zero."""
    count, whole = int(ways), machine.shapes[call.type]
    shape = whole.members[0][1] if whole.is_aggregate else whole
    mask, base = _split(machine, call, arguments, 0, shape.count)
    places = islice(masked.addresses(base, shape), count * shape.count)
    lanes = [
        fetch(machine, call, place, shape.lane)
        if masked.is_on(machine, mask[n // count])
        else shape.lane.zero()
        for n, place in enumerate(places)
    ]
    return [lanes[start::count] for start in range(count)] if whole.is_aggregate else lanes


def _store(ways: str, machine: Machine, call: CallBase, arguments: list[Datum]) -> None:
    count, first = int(ways), int(call.callee_name.startswith("llvm.arm."))
    shape = machine.shapes[call.operands[first].type]
    mask, base = _split(machine, call, arguments, count, shape.count)
    lanes = [lane for row in zip(*arguments[first : first + count], strict=True) for lane in row]
    places = masked.addresses(base, shape)
    masked.store_lanes(machine, call, places, [on for on in mask for _ in range(count)], lanes, shape.lane)


def _active(pattern: int, count: int) -> int:
    """How many of so many lanes one of SVE's patterns turns on."""
    if not pattern:
        return 1 << count.bit_length() - 1
    if pattern >= 29:
        return count - count % (4, 3, 1)[pattern - 29]
    wanted = pattern if pattern <= 8 else 16 << pattern - 9
    return wanted if wanted <= count and pattern <= 13 else 0


def _first_lanes(machine: Machine, call: CallBase, arguments: list[Datum]) -> Datum:
    count = machine.shapes[call.type].count
    return [int(lane < _active(arguments[0], count)) for lane in range(count)]


def _count(unit: str, machine: Machine, _call: CallBase, arguments: list[Datum]) -> Datum:
    machine.shapes.uses_vscale = True
    return _active(arguments[0], _BYTES_IN_A_GRANULE * machine.shapes.vscale >> "bhwd".index(unit))


def _convert_mask(machine: Machine, call: CallBase, arguments: list[Datum]) -> Datum:
    """A register has a bit for each byte, and a lane's is that of its first."""
    if any(each.type.scalar is not I1 for each in (call, call.operands[0])):
        raise Unmodelled("a predicate as a counter")
    lanes, count = arguments[0], machine.shapes[call.type].count
    if count <= len(lanes):
        return lanes[:: len(lanes) // count]
    return [part for lane in lanes for part in (lane, *[0] * (count // len(lanes) - 1))]


def _merge(machine: Machine, call: CallBase, mask: Datum, active: Datum, others: Datum) -> Datum:
    shape = machine.shapes[call.type].lane
    return [operations.choose(machine, shape, *row) for row in zip(mask, active, others, strict=True)]


def _arithmetic(name: str, ending: str, machine: Machine, call: CallBase, arguments: list[Datum]) -> Datum:
    """Lanes that are off keep the first operand's, or are undefined (".u") or zero (".z")."""
    (mask, *operands), shape = arguments, machine.shapes[call.type].lane

    def step(name: str, left: Datum, right: Datum) -> Datum:
        if name in ("lsl", "lsr", "asr"):
            return evaluate(machine, partial(_shifted, name, shape.bits), (left, right), shape.mask, False)
        return vectors.combine(machine, _SPELLINGS.get(name, name), call.flags, shape.type, left, right)

    def lane(first: Datum, second: Datum, third: Datum = None) -> Datum:
        if third is None:
            return step(name, first, second)
        return step("add" if name == "mla" else "sub", first, step("mul", second, third))

    others = operands[0]
    if ending:
        rows = zip(*operands, strict=True)
        undefined = [
            POISON if machine.is_source and has_poison(list(x)) else Fuzzy(0, shape.mask) for x in rows
        ]
        others = undefined if ending == ".u" else [0] * len(mask)
    # How poison in a lane that is off, or in a mask, comes through is not documented.
    machine.doubts[f"the intrinsic llvm.aarch64.sve.{name}"] = None
    return _merge(machine, call, mask, list(map(lane, *operands)), others)


def _shifted(name: str, width: int, value: int, places: int) -> int:
    if name == "asr":
        return integers.BINARY["ashr"](value, min(places, width - 1), width, frozenset()) or 0
    return integers.BINARY["shl" if name == "lsl" else "lshr"](value, places, width, frozenset()) or 0


def _duplicate(machine: Machine, call: CallBase, arguments: list[Datum]) -> Datum:
    lanes = arguments[-1:] * machine.shapes[call.type].count
    return _merge(machine, call, arguments[1], lanes, arguments[0]) if arguments[1:] else lanes


def without_lanes(family: str, machine: Machine, call: CallBase, arguments: list[Datum]) -> list[Datum]:
    """The result, alone in a list, of a predicated operation whose lanes are all off. Else nothing."""
    name, at = _mask_of(family, call)
    if at is None or arguments[at] != [0] * len(arguments[at]):
        return []
    if call.type is VOID:
        return [None]
    if _ZEROING.fullmatch(name):
        return [machine.shapes[call.type].zero()]
    is_merging = at < 2 and call.operands[1 - at].type is call.type and not _NOT_MERGING.fullmatch(name)
    return [arguments[1 - at]] if is_merging else []


def with_all_lanes(family: str, call: CallBase, arguments: list[Datum]) -> tuple[str, list[Datum]]:
    """Where all lanes are on, it makes no difference what the others would get."""
    name, at = _mask_of(family, call)
    if (
        at is None
        or arguments[at] != [1] * len(arguments[at])
        or _NOT_MERGING.fullmatch(name.removesuffix(".u"))
    ):
        return call.callee_name, arguments
    has_fallback = at == 1 and call.operands[0].type is call.type and "nt" not in name.partition(".")[0][-2:]
    return call.callee_name.replace(".u.", "."), arguments[has_fallback:]


def _mask_of(family: str, call: CallBase) -> tuple[str, int | None]:
    """An SVE operation's own name, and the position of its governing predicate."""
    if not family.startswith("aarch64.sve.") or _UNGOVERNED.match(
        name := family.removeprefix("aarch64.sve.")
    ):
        return "", None
    masks = (n for n, x in enumerate(call.arguments) if x.type.is_scalable and x.type.scalar is I1)
    return name, next(masks, None)


_PATTERNS: Final[dict[str, Callable[..., Datum]]] = {
    r"(?:aarch64\.neon\.|arm\.neon\.v|aarch64\.sve\.)ld([1-4])(?:\.sret)?": _load,
    r"(?:aarch64\.neon\.|arm\.neon\.v|aarch64\.sve\.)st([1-4])": _store,
    r"aarch64\.sve\.ptrue": _first_lanes,
    r"aarch64\.sve\.cnt([bhwd])": _count,
    r"aarch64\.sve\.convert\.(?:to|from)\.svbool": _convert_mask,
    r"aarch64\.sve\.dup(?:\.x)?": _duplicate,
    r"aarch64\.sve\.sel": lambda machine, call, arguments: _merge(machine, call, *arguments),
    rf"aarch64\.sve\.({_OPERATIONS})(\.[uz]|)": _arithmetic,
}


def find(family: str) -> Intrinsic | None:
    for pattern, perform in _PATTERNS.items():
        if found := re.fullmatch(pattern, family):
            return partial(perform, *found.groups())
    return None
