"""The intrinsics that the referee knows, by family: `llvm.smax.v4i32` is of the family `smax`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache, partial
from typing import Final
from zlib import crc32

from difftest.ir.calls import CallBase
from difftest.ir.spelling import to_bytes
from difftest.ir.values import Value
from difftest.semantics.concrete import (
    accesses,
    arm,
    constraints,
    effects,
    integers,
    masked,
    maths,
    predicated,
    promises,
    varargs,
    vectors,
    x86,
)
from difftest.semantics.concrete.events import Event, Stopped
from difftest.semantics.concrete.machine import Intrinsic, Machine
from difftest.semantics.concrete.operations import (
    evaluate_lanes,
    integer_lane,
    lanewise,
)
from difftest.semantics.concrete.values import (
    NULL,
    POISON,
    Datum,
    Pointer,
    Settled,
    UndefinedBehaviour,
    is_null,
    signed,
)

_OVERLOADS: Final = re.compile(r"\.(?:[pifva]\d|nxv\d|bf16|ppcf128|sl?_|isVoid).*")
_NO_FLAGS: Final = frozenset[str]()
_ASSUMED: Final = ("noundef", "nonnull", "align", "dereferenceable", "dereferenceable_or_null")
_PARTIAL: Final = ("abs", "ctlz", "cttz", "sshl.sat", "ushl.sat")


@cache
def family_of(name: str) -> str:
    return _OVERLOADS.sub("", name).removeprefix("llvm.").removeprefix("experimental.")


@cache
def find(name: str) -> Intrinsic | None:
    family = family_of(name)
    if family.startswith("vp."):
        return predicated.find(family.removeprefix("vp."), _INTRINSICS.get)
    if family.startswith("constrained."):
        return predicated.find_constrained(family.removeprefix("constrained."), _INTRINSICS.get)
    return _INTRINSICS.get(family) or x86.find(family) or arm.find(family)


def _integer(name: str, machine: Machine, call: CallBase, arguments: list[Datum]) -> Datum:
    width, mask = machine.shapes[call.operands[0].type].lane.bits, machine.shapes[call.type].lane.mask

    def operation(*lanes: int) -> int | None:
        result = integers.INTRINSICS[name](width, *lanes)
        return None if result is None else result & mask

    return evaluate_lanes(machine, operation, arguments, mask, name in _PARTIAL)


def _with_overflow(name: str, machine: Machine, call: CallBase, arguments: list[Datum]) -> Datum:
    """`name` is such as "sadd"."""
    shape = machine.shapes[call.operands[0].type].lane
    flag = frozenset(["nsw" if name[0] == "s" else "nuw"])

    def overflows(left: int, right: int) -> int:
        return int(integers.BINARY[name[1:]](left, right, shape.bits, flag) is None)

    return [
        lanewise(partial(integer_lane, machine, name[1:], _NO_FLAGS, shape), *arguments),
        evaluate_lanes(machine, overflows, arguments, 1, False),
    ]


def _fixed_point(name: str, machine: Machine, call: CallBase, arguments: list[Datum]) -> Datum:
    """`name` is such as "smul.fix.sat". A result that is not exact may be rounded either way."""
    shape, scale, is_signed = machine.shapes[call.type].lane, arguments[2], name[0] == "s"

    def operation(*lanes: int) -> int | None:
        left, right = (signed(lane, shape.bits) if is_signed else lane for lane in lanes)
        if "div" in name and not right:
            raise UndefinedBehaviour("division by zero")
        result, rest = divmod(left << scale, right) if "div" in name else divmod(left * right, 1 << scale)
        if rest:
            machine.leeway = "fixed-point arithmetic that is not exact"
        clamped = integers.clamp(result, shape.bits, is_signed)
        return (
            clamped
            if name.endswith("sat") or result == (signed(clamped, shape.bits) if is_signed else clamped)
            else None
        )

    return evaluate_lanes(machine, operation, arguments[:2], shape.mask, True)


def _assume(machine: Machine, call: CallBase, arguments: list[Datum]) -> None:
    machine.require_defined(arguments[0], "an assumption")
    if not arguments[0]:
        raise UndefinedBehaviour("a false assumption")
    for tag, inputs in call.bundles if machine.is_source or machine.guard else ():
        if tag in _ASSUMED and inputs:
            _assume_attribute(machine, call, tag, inputs)
        elif tag == "separate_storage":
            first, second = (
                machine.memory.resolve(x).block if x.__class__ is Pointer else None
                for x in map(machine.values.__getitem__, inputs)
            )
            if first is second and (first or machine.is_source):
                raise UndefinedBehaviour("a false assumption of separate storage")
        elif tag not in ("ignore", "cold"):
            machine.doubts[f"an assumption of {tag}"] = None


def _assume_attribute(machine: Machine, call: CallBase, name: str, inputs: Sequence[Value]) -> None:
    """A bundle such as `"align"(ptr %p, i64 8, i64 4)`: that `%p`, less 4, is aligned to 8."""
    value, *numbers = (machine.values[each] for each in inputs)
    for number in numbers:
        machine.require_defined(number, "an assumption")
    if len(numbers) > 1 and value.__class__ is Pointer:
        value = value._replace(offset=value.offset - signed(numbers[1], machine.shapes[inputs[2].type].bits))
    if name == "align" and numbers and numbers[0].bit_count() != 1:
        if machine.is_source and not is_null(value):
            raise UndefinedBehaviour("an assumed alignment that is not a power of two")
        return
    if name.startswith("dereferenceable") and numbers == [0]:
        return
    check = constraints.from_attributes({"noundef": None, name: numbers[0] if numbers else 0})
    assert check is not None
    check.apply(machine, machine.shapes[inputs[0].type], value, call)


def _pointer_mask(machine: Machine, call: CallBase, arguments: list[Datum]) -> Datum:
    shape = machine.shapes[call.type].lane

    def lane(pointer: Datum, mask: Datum) -> Datum:
        if pointer.__class__ is not Pointer or mask.__class__ is not int:
            if machine.is_source or pointer is POISON or mask is POISON:
                return POISON
            return pointer
        address = machine.memory.address(pointer, shape)
        if address.__class__ is not int:
            ones = (1 << shape.index_bits) - 1
            if mask & ones | (pointer.block.align - 1 if pointer.block else 0) != ones:
                return Settled(0, shape.mask)
            address = pointer.offset  # The bits that the mask clears are the same wherever the local lies.
        cleared = address & ~mask & (1 << shape.index_bits) - 1
        return pointer._replace(offset=pointer.offset - cleared)

    return lanewise(lane, *arguments)


def _vscale(machine: Machine, call: CallBase, _arguments: list[Datum]) -> Datum:
    machine.shapes.uses_vscale = True
    return machine.shapes.vscale if machine.shapes.vscale <= machine.shapes[call.type].mask else POISON


def _unspecified(machine: Machine, call: CallBase, _arguments: list[Datum]) -> Datum:
    """A bit that the compiler settles."""
    return (
        Settled(0, 1) if machine.is_source else machine.choose(1) if "constant" not in call.callee_name else 0
    )


def _object_size(machine: Machine, call: CallBase, arguments: list[Datum]) -> Datum:
    """The compiler may always answer that it does not know."""
    mask = machine.shapes[call.type].mask
    return Settled(0, mask) if machine.is_source else 0 if arguments[1] else mask


def _trap(machine: Machine, call: CallBase, _arguments: list[Datum]) -> None:
    machine.observer.observe(Event(f"call to @llvm.{family_of(call.callee_name)}", call, [], reads_all=False))
    raise Stopped


def _deoptimise(machine: Machine, call: CallBase, arguments: list[Datum]) -> None:
    """A guard that fails hands over to a runtime. LLVM may make it fail sooner, so the run has leeway."""
    if "guard" in call.callee_name:
        machine.require_defined(arguments[0], "a guard's condition")
        if arguments[0]:
            return
    machine.leeway = "a guard that fails"
    machine.observer.observe(Event("deoptimisation", call, [], reads_all=False))
    raise Stopped


def _declare_scope(machine: Machine, call: CallBase, _arguments: list[Datum]) -> None:
    if machine.guard:
        machine.guard.declare_scope(getattr(call.operands[0], "metadata", None))


def _start_invariant(machine: Machine, _call: CallBase, arguments: list[Datum]) -> Datum:
    size, pointer = arguments
    if machine.guard and pointer.__class__ is Pointer and (pointer := machine.memory.resolve(pointer)).block:
        machine.guard.invariant[pointer.block] = None
        machine.guard.frozen.append((pointer, size))
    return POISON if machine.guard and machine.is_source else NULL  # Only `invariant.end` may use it.


def _end_invariant(machine: Machine, _call: CallBase, arguments: list[Datum]) -> None:
    if machine.guard and (stretch := (arguments[2], arguments[1])) in machine.guard.frozen:
        machine.guard.frozen.remove(stretch)


def _launder(machine: Machine, _call: CallBase, arguments: list[Datum]) -> Datum:
    pointer = arguments[0]
    if not machine.guard or pointer.__class__ is not Pointer:
        return pointer
    machine.births += 1
    return pointer._replace(via=(*(tag for tag in pointer.via if not isinstance(tag, int)), machine.births))


def _have_effect(machine: Machine, call: CallBase, _arguments: list[Datum]) -> None:
    """LLVM may merge these, as the vectorizer does, but must leave one."""
    limits = [
        effects.effects_of(call.attributes.function),
        *([machine.guard.effects] if machine.guard else ()),
    ]
    machine.has_had_effect |= all(each.inaccessible & effects.WRITE for each in limits)


def _type_number(_machine: Machine, _call: CallBase, arguments: list[Datum]) -> Datum:
    block = getattr(arguments[0], "block", None)
    return crc32(to_bytes(block.name if block else "")) % 8 + 1


_INTRINSICS: Final[dict[str, Intrinsic]] = {
    **{name: partial(_integer, name) for name in integers.INTRINSICS},
    **maths.INTRINSICS,
    **vectors.INTRINSICS,
    **masked.INTRINSICS,
    **{
        f"{name}.with.overflow": partial(_with_overflow, name)
        for name in ("sadd", "uadd", "ssub", "usub", "smul", "umul")
    },
    **{
        name: partial(_fixed_point, name)
        for name in (f"{kind}.fix{end}" for kind in ("smul", "umul", "sdiv", "udiv") for end in ("", ".sat"))
    },
    **dict.fromkeys(("memcpy", "memcpy.inline", "memmove"), accesses.copy),
    **dict.fromkeys(("memcpy.element.unordered.atomic", "memmove.element.unordered.atomic"), accesses.copy),
    **dict.fromkeys(("memset", "memset.inline", "memset.element.unordered.atomic"), accesses.fill),
    **dict.fromkeys(("lifetime.start", "lifetime.end"), accesses.mark_lifetime),
    **dict.fromkeys(promises.IDENTITIES, lambda _machine, _call, arguments: arguments[0]),
    **dict.fromkeys(promises.INERT, lambda _machine, _call, _arguments: NULL),
    **dict.fromkeys(
        ("is.constant", "widenable.condition", "allow.runtime.check", "allow.ubsan.check"), _unspecified
    ),
    **dict.fromkeys(("trap", "ubsantrap"), _trap),
    **dict.fromkeys(("guard", "deoptimize"), _deoptimise),
    "assume": _assume,
    "eh.typeid.for": _type_number,
    "fptrunc.round": partial(predicated.with_rounding, "fptrunc", None),
    "invariant.end": _end_invariant,
    **dict.fromkeys(("launder.invariant.group", "strip.invariant.group"), _launder),
    "invariant.start": _start_invariant,
    "memset.pattern": accesses.fill_with_pattern,
    "noalias.scope.decl": _declare_scope,
    "objectsize": _object_size,
    "ptrmask": _pointer_mask,
    "sideeffect": _have_effect,
    "stackrestore": accesses.restore_stack,
    "stacksave": accesses.save_stack,
    "va_copy": varargs.copy,
    "va_end": varargs.end,
    "va_start": varargs.start,
    "vscale": _vscale,
}
