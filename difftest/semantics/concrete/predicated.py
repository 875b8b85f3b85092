"""The `llvm.vp.*` intrinsics: other operations, on the lanes that a mask and a vector length leave on.

The `constrained` ones are other operations too, with a rounding mode.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from types import SimpleNamespace
from typing import Any, Final

from difftest.ir.calls import CallBase
from difftest.ir.instructions import CAST_OPCODES, FLOAT_OPCODES, INTEGER_OPCODES
from difftest.ir.types import X86_FP80
from difftest.semantics.concrete import masked, operations, rounding, vectors
from difftest.semantics.concrete.machine import Intrinsic, Machine
from difftest.semantics.concrete.values import (
    POISON,
    Datum,
    UndefinedBehaviour,
    Unmodelled,
    has_poison,
    signed,
)

_INSTRUCTIONS: Final = (*FLOAT_OPCODES, *CAST_OPCODES, "fneg", "icmp", "fcmp")


def _enabled(machine: Machine, mask: list[Datum], length: Datum) -> list[Datum]:
    machine.require_defined(length, "a vector length")
    if length > len(mask):
        raise UndefinedBehaviour("a vector length is greater than its vector")
    return mask[:length] + [0] * (len(mask) - length)


def _only(machine: Machine, mask: list[Datum], lanes: list[Datum]) -> list[Datum]:
    return [
        lane if not has_poison(on) and vectors.known(machine, on, "a mask") else POISON
        for on, lane in zip(mask, lanes, strict=True)
    ]


def _lanewise(perform: Intrinsic, machine: Machine, call: CallBase, arguments: list[Datum]) -> Datum:
    return _only(machine, _enabled(machine, *arguments[-2:]), perform(machine, call, arguments[:-2]))


def _instruction(opcode: str, machine: Machine, call: CallBase, arguments: list[Datum]) -> Datum:
    operands: list[Any] = call.operands[: len(arguments)]
    predicate = operands.pop().metadata.string if opcode in ("icmp", "fcmp") else ""
    plain = SimpleNamespace(
        opcode=opcode, type=call.type, operands=operands, flags=call.flags, predicate=predicate
    )
    return machine.handlers[opcode](machine, plain)


def _integer(opcode: str, machine: Machine, call: CallBase, arguments: list[Datum]) -> Datum:
    """A lane that is off must not divide by zero."""
    shape, rows = (
        machine.shapes[call.type].lane,
        zip(_enabled(machine, *arguments[2:]), *arguments[:2], strict=True),
    )
    return [
        operations.integer_lane(machine, opcode, frozenset(), shape, left, right)
        if _only(machine, [on], [0]) == [0]
        else POISON
        for on, left, right in rows
    ]


def _select(is_merge: bool, machine: Machine, call: CallBase, arguments: list[Datum]) -> Datum:
    length = arguments[3]
    _enabled(machine, arguments[1], length)
    rest = arguments[2][length:]
    return operations.select(machine, call)[:length] + (rest if is_merge else [POISON] * len(rest))


def _reduce(name: str, machine: Machine, call: CallBase, arguments: list[Datum]) -> Datum:
    mask = _enabled(machine, *arguments[2:])
    if has_poison(mask):
        return POISON
    lanes = [
        lane for on, lane in zip(mask, arguments[1], strict=True) if vectors.known(machine, on, "a mask")
    ]
    return vectors.reduce_lanes(name, machine, call, [arguments[0], lanes])


def _places(machine: Machine, call: CallBase, arguments: list[Datum], at: int) -> Any:
    """`at` is the position of the pointer, which a stride may follow."""
    stride = None
    if len(arguments) == at + 4:
        machine.require_defined(arguments[at + 1], "a stride")
        stride = signed(arguments[at + 1], machine.shapes[call.operands[at + 1].type].bits)
    base, shape = arguments[at], machine.shapes[call.operands[0].type if at else call.type]
    if machine.is_source and "align" not in call.attributes.parameter(at):
        is_whole = stride is None and base.__class__ is not list
        base = masked.aligned(
            base, machine.shapes.layout.abi_align(shape.type if is_whole else shape.lane.type)
        )
    return masked.addresses(base, shape, stride)


def _load(machine: Machine, call: CallBase, arguments: list[Datum]) -> Datum:
    mask = _enabled(machine, *arguments[-2:])
    return masked.load_lanes(machine, call, _places(machine, call, arguments, 0), mask, [POISON] * len(mask))


def _store(machine: Machine, call: CallBase, arguments: list[Datum]) -> None:
    masked.store_lanes(
        machine, call, _places(machine, call, arguments, 1), _enabled(machine, *arguments[-2:]), arguments[0]
    )


def _reverse(machine: Machine, _call: CallBase, arguments: list[Datum]) -> Datum:
    lanes, mask, length = arguments
    return _only(machine, _enabled(machine, mask, length), lanes[:length][::-1] + lanes[length:])


def _splice(machine: Machine, _call: CallBase, arguments: list[Datum]) -> Datum:
    first, second, offset, mask, first_length, length = arguments
    _enabled(machine, mask, first_length)
    mask, offset = _enabled(machine, mask, length), signed(offset, 32)
    if not -first_length <= offset < first_length:
        raise UndefinedBehaviour("a splice starts outside its first vector")
    joined = first[:first_length][offset:] + second[:length] + [POISON] * len(mask)
    return _only(machine, mask, joined[: len(mask)])


def _count_trailing_zeros(machine: Machine, call: CallBase, arguments: list[Datum]) -> Datum:
    lanes, zero_is_poison, mask, length = arguments
    mask = _enabled(machine, mask, length)[:length]
    lanes = [
        on if has_poison(on) else lane if vectors.known(machine, on, "a mask") else 0
        for on, lane in zip(mask, lanes, strict=False)
    ]
    return vectors.count_trailing_zeros(machine, call, [lanes, zero_is_poison])


_OWN: Final[dict[str, Intrinsic]] = {
    **{opcode: partial(_integer, opcode) for opcode in INTEGER_OPCODES},
    **{opcode: partial(_lanewise, partial(_instruction, opcode)) for opcode in _INSTRUCTIONS},
    **{f"reduce.{name}": partial(_reduce, name) for name in vectors.REDUCTIONS},
    **dict.fromkeys(("load", "gather", "strided.load"), _load),
    **dict.fromkeys(("store", "scatter", "strided.store"), _store),
    "select": partial(_select, False),
    "merge": partial(_select, True),
    "splat": partial(_lanewise, lambda machine, call, arguments: arguments * machine.shapes[call.type].count),
    "reverse": _reverse,
    "splice": _splice,
    "cttz.elts": _count_trailing_zeros,
}


def find(name: str, plain: Callable[[str], Intrinsic | None]) -> Intrinsic | None:
    """`name` is without its "vp.", and `plain` finds the other intrinsics."""
    if name in _OWN:
        return _OWN[name]
    perform = plain("trunc" if name == "roundtozero" else name)
    return perform and partial(_lanewise, perform)


def with_rounding(
    name: str, perform: Intrinsic | None, machine: Machine, call: CallBase, arguments: list[Datum]
) -> Datum:
    """`perform` does it to nearest. A `constrained` call has the mode in force, which calls change."""
    words = [getattr(getattr(each, "metadata", None), "string", "") for each in call.arguments]
    operands = arguments[: sum(not word.startswith(("round.", "fpexcept.")) for word in words)]
    mode = next((x.removeprefix("round.") for x in words if x.startswith("round.")), "")
    key = (
        f"the rounding mode after event {machine.observer.count}"
        if mode and perform and machine.guard
        else ""
    )
    if mode == "dynamic":
        is_followed = key and name in rounding.OPERATIONS and call.type.scalar is not X86_FP80
        mode = machine.world.decide(key, rounding.MODES) if is_followed else "tonearest"
    elif key and machine.is_source:
        if key not in machine.world.facts:
            machine.world.insist(key, mode)
        if machine.world.decide(key, rounding.MODES) != mode:
            raise UndefinedBehaviour("the rounding mode is not the one assumed")
    if perform and mode in ("", "tonearest"):
        return perform(machine, call, operands)
    if name not in rounding.OPERATIONS:
        raise Unmodelled(f"{name} that rounds {mode}")
    return rounding.operation(machine, mode, name, call.flags, (call.operands[0].type, call.type), operands)


def find_constrained(name: str, plain: Callable[[str], Intrinsic | None]) -> Intrinsic | None:
    name = "fcmp" if name == "fcmps" else name
    perform = partial(_instruction, name) if name in _INSTRUCTIONS and name != "trunc" else plain(name)
    return perform and partial(with_rounding, name, perform)
