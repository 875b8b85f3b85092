"""The intrinsics that the prover knows, by family."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial, reduce
from typing import Final, TypeAlias

from difftest.ir.calls import CallBase
from difftest.semantics.concrete.constraints import float_classes
from difftest.semantics.symbolic import accesses, constraints, floats, integers, masked, x86
from difftest.semantics.symbolic.operations import copied, float_operation, lanewise
from difftest.semantics.symbolic.run import Run
from difftest.semantics.symbolic.terms import binary, extract
from difftest.semantics.symbolic.values import Lane, Lanes, Unproved, either, require_address

Intrinsic: TypeAlias = Callable[[Run, CallBase, list[Lanes]], Lanes]

TRAPS: Final = ("trap", "ubsantrap")
EVENTS: Final = (*TRAPS, "debugtrap", "sideeffect")
"""Treated as unknown callees."""
_X86_ARITHMETIC: Final = re.compile(
    r"x86\.avx512\.(?:(add|sub|mul|div)\.p[sd]\.512|mask\.(add|sub|mul|div)\.s[sd]\.round)"
)
_USUAL_ROUNDING: Final = 4
_REDUCTIONS: Final = {"fmin": "minnum", "fmax": "maxnum", "fminimum": "minimum", "fmaximum": "maximum"}


def _integer(name: str, run: Run, call: CallBase, arguments: list[Lanes]) -> Lanes:
    return lanewise(partial(integers.intrinsic, name, run.shapes[call.type].lane.bits), *arguments)


def _with_overflow(name: str, _run: Run, _call: CallBase, arguments: list[Lanes]) -> Lanes:
    results = lanewise(partial(integers.arithmetic, name[1:], ()), *arguments)
    flags = lanewise(
        lambda a, b: Lane(integers.overflows(name, a.bits, b.bits), a.poison | b.poison), *arguments
    )
    return results + flags


def _float(name: str, run: Run, call: CallBase, arguments: list[Lanes]) -> Lanes:
    return float_operation(run, name, call.flags, (call.type, call.type), arguments)


def _reduce(name: str, run: Run, call: CallBase, arguments: list[Lanes]) -> Lanes:
    """In order, which is what a float reduction does unless it has `reassoc`."""

    def combine(a: Lane, b: Lane) -> Lane:
        if name[0] == "f":
            return _float(_REDUCTIONS.get(name, name), run, call, [[a], [b]])[0]
        if name in integers.INTRINSICS:
            return integers.intrinsic(name, a.bits.width, a, b)
        return integers.arithmetic(name, (), a, b)

    lanes = [lane for argument in arguments for lane in argument]
    if name[0] == "f" and len(lanes) < 2:
        raise Unproved("a reduction of one float")
    return [reduce(combine, lanes)]


def _is_in_class(run: Run, call: CallBase, arguments: list[Lanes]) -> Lanes:
    format, classes = run.format(call.operands[0].type), float_classes(str(arguments[1][0].bits.value))
    return [Lane(format.is_in(classes, lane.bits), lane.poison) for lane in arguments[0]]


def _saturate(is_signed: bool, run: Run, call: CallBase, arguments: list[Lanes]) -> Lanes:
    format, width = run.format(call.operands[0].type), run.shapes[call.type].lane.bits
    return [Lane(format.to_integer(x.bits, width, is_signed)[0], x.poison) for x in arguments[0]]


def _mask_pointer(run: Run, call: CallBase, arguments: list[Lanes]) -> Lanes:
    require_address(run.shapes[call.type].lane)
    return lanewise(
        lambda p, x: Lane(binary("bvand", p.bits, x.bits), p.poison | x.poison, p.tag), *arguments
    )


def _subvector(run: Run, call: CallBase, arguments: list[Lanes]) -> Lanes:
    """vector.extract, or with a part to put in, vector.insert."""
    whole, *part, (index,) = arguments
    start = index.bits.data
    end = start + (len(part[0]) if part else run.shapes[call.type].count)
    if end > len(whole):
        raise Unproved("a part that is not within its vector")
    return whole[:start] + part[0] + whole[end:] if part else whole[start:end]


def _assume(run: Run, call: CallBase, arguments: list[Lanes]) -> Lanes:
    run.forbid(~run.defined(arguments[0])[0].bits)
    for tag, inputs in call.bundles:
        numbers = [getattr(each, "value", None) for each in inputs[1:]]
        is_plain = tag in ("nonnull", "noundef") and len(inputs) == 1
        if tag in ("align", "dereferenceable") and len(numbers) == 1 and isinstance(numbers[0], int):
            is_plain = numbers[0].bit_count() == 1 if tag == "align" else numbers[0] > 0
        if is_plain:
            value = run.choices.renew(run.value(inputs[0]), "loose")
            constraints.constrained(run, inputs[0].type, value, [{"noundef": None, tag: (*numbers, None)[0]}])
        elif tag not in ("ignore", "cold"):
            if not run.is_source:
                raise Unproved(f"the assumption {tag}")
            run.world.inexact.append(f"the assumption {tag}")
    return []


KNOWN: Final[dict[str, Intrinsic]] = {
    **{name: partial(_integer, name) for name in integers.INTRINSICS},
    **{
        f"{kind}{opcode}.with.overflow": partial(_with_overflow, kind + opcode)
        for kind in "su"
        for opcode in ("add", "sub", "mul")
    },
    **{
        name: partial(_float, name)
        for name in (
            *floats.ROUNDINGS,
            *floats.EXTREMES,
            *floats.OPAQUE,
            "canonicalize",
            "sqrt",
            "fma",
            "fmuladd",
            "fabs",
            "copysign",
        )
    },
    **{
        f"vector.reduce.{name}": partial(_reduce, name)
        for name in (
            "add",
            "mul",
            "and",
            "or",
            "xor",
            "smin",
            "smax",
            "umin",
            "umax",
            "fadd",
            "fmul",
            *_REDUCTIONS,
        )
    },
    **dict.fromkeys(("memcpy", "memcpy.inline", "memmove"), accesses.copy),
    **dict.fromkeys(("memset", "memset.inline"), accesses.fill),
    **dict.fromkeys(("lifetime.start", "lifetime.end"), accesses.mark_lifetime),
    **dict.fromkeys(("expect", "expect.with.probability", "ssa.copy"), lambda _run, _call, given: given[0]),
    "assume": _assume,
    **dict.fromkeys(("masked.load", "masked.gather"), masked.load),
    **dict.fromkeys(("masked.store", "masked.scatter"), masked.store),
    "donothing": lambda _run, _call, _given: [],
    "fptosi.sat": partial(_saturate, True),
    "fptoui.sat": partial(_saturate, False),
    "is.fpclass": _is_in_class,
    "ptrmask": _mask_pointer,
    **dict.fromkeys(("vector.extract", "vector.insert"), _subvector),
    "vector.reverse": lambda _run, _call, given: given[0][::-1],
}


def _x86_arithmetic(opcode: str, run: Run, call: CallBase, arguments: list[Lanes]) -> Lanes:
    """On every lane; or on the first, with a lane to fall back on and a mask."""
    first, second, *rest, _ = arguments
    count = 1 if rest else len(first)
    result = float_operation(
        run, opcode, frozenset(), (call.type, call.type), [first[:count], second[:count]]
    )
    if rest:
        (kept, *_), (mask,) = rest
        result = [either(extract(mask.bits, 0, 1), result[0], kept).spoilt(mask.poison)]
    return result + first[count:]


def find(family: str, call: CallBase) -> Intrinsic | None:
    if perform := x86.find(family):
        return lambda run, _call, given: copied(run, perform(*given))
    if (named := _X86_ARITHMETIC.fullmatch(family)) and getattr(
        call.arguments[-1], "value", 0
    ) == _USUAL_ROUNDING:
        return partial(_x86_arithmetic, f"f{named[1] or named[2]}")
    return KNOWN.get(family)
