"""The C library's functions on strings and bytes, for a call of the source that the target does without."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from itertools import count
from typing import Final, NamedTuple

from difftest.ir.calls import CallBase
from difftest.semantics.symbolic import accesses
from difftest.semantics.symbolic.intrinsics import Intrinsic
from difftest.semantics.symbolic.run import Run
from difftest.semantics.symbolic.terms import (
    FALSE,
    TRUE,
    Term,
    any_of,
    concat,
    const,
    eq,
    extract,
    ite,
    resize,
    ult,
)
from difftest.semantics.symbolic.values import Lane, Lanes, Unproved, either, settled

_LONGEST: Final = 48
"""Of a constant string. A scan beyond that, or a few bytes into other memory, is cut off as a loop is."""
_FEW: Final = 8


class _Step(NamedTuple):
    is_reached: Term
    offset: int
    found: list[Term]
    """A byte of each string."""
    poison: Term


def _scan(
    run: Run, call: CallBase, strings: Sequence[Lanes], limit: Lanes | None, goes_on: Callable[..., Term]
) -> list[_Step]:
    outer, going, steps = run.state.guard, TRUE, []
    objects = (run.world.objects.get(string[0].tag) for string in strings)
    bound = _LONGEST if any(each and each.initialiser for each in objects) else _FEW
    size = run.defined(limit)[0].bits if limit else None
    for offset in count():
        going &= ult(const(offset, size.width), size) if size else TRUE
        if going is FALSE or offset > bound:
            break
        run.state.guard = outer & going
        lanes = [accesses.fetch(run, call, n, x, offset) for n, x in enumerate(strings)]
        # Only a string must be well defined. Of other bytes, the source may take any one reading.
        lanes = run.defined(lanes) if call.callee_name.startswith("st") else settled(lanes)
        found = [lane.bits for lane in lanes]
        steps.append(_Step(going, offset, found, any_of(lane.poison for lane in lanes)))
        going &= goes_on(*found)
    run.cut |= outer & going
    run.state.guard = outer & ~going
    return steps


def _length(run: Run, call: CallBase, arguments: list[Lanes]) -> Lanes:
    length = const(0, run.shapes[call.type].bits)
    for step in _scan(run, call, arguments[:1], arguments[1] if arguments[1:] else None, lambda x: ~eq(x, 0)):
        length = ite(step.is_reached & ~eq(step.found[0], 0), const(step.offset + 1, length.width), length)
    return [Lane(length)]


def _compare(name: str, run: Run, call: CallBase, arguments: list[Lanes]) -> Lanes:
    """Only the sign of the result is specified."""

    def goes_on(a: Term, b: Term) -> Term:
        return eq(a, b) & (~eq(a, 0) if name.startswith("str") else TRUE)

    width, difference, poison = run.shapes[call.type].bits, const(0, 9), FALSE
    for step in _scan(run, call, arguments[:2], arguments[2] if arguments[2:] else None, goes_on):
        difference = ite(step.is_reached, resize(step.found[0], 9) - resize(step.found[1], 9), difference)
        poison |= step.is_reached & step.poison
    other = concat(difference.sign, run.choices.make("fixed", width - 1, "freeze"))
    return [Lane(ite(eq(difference, 0) | eq(other, 0), resize(difference, width, True), other), poison)]


def _find(name: str, run: Run, call: CallBase, arguments: list[Lanes]) -> Lanes:
    """memchr, memrchr, strchr and strrchr."""
    wanted, is_last = extract(run.defined(arguments[1])[0].bits, 0, 8), "rchr" in name[3:]

    def goes_on(byte: Term) -> Term:
        return (TRUE if is_last else ~eq(byte, wanted)) & (~eq(byte, 0) if name.startswith("str") else TRUE)

    shape, (start,) = run.shapes[call.type], arguments[0]
    found = run.pointer_at(const(0, shape.bits), shape)
    for step in _scan(run, call, arguments[:1], arguments[2] if arguments[2:] else None, goes_on):
        place = start._replace(bits=start.bits + step.offset)
        found = either(step.is_reached & eq(step.found[0], wanted), place, found)
    return [found]


def _move(name: str, run: Run, call: CallBase, arguments: list[Lanes]) -> Lanes:
    """memset, memmove, and the copies that may not overlap."""
    (into,), given = arguments[:2]
    if name.startswith("st"):
        steps = _scan(run, call, [given], arguments[2] if arguments[2:] else None, lambda byte: ~eq(byte, 0))
        if any(step.is_reached is not TRUE for step in steps):
            raise Unproved("a copy of a string that is not known")
        if arguments[2:]:
            accesses.fill(run, call, [[into], [Lane(const(0, 8))], arguments[2], [Lane(FALSE)]])
        arguments = [*arguments[:2], [Lane(const(len(steps), into.bits.width))]]
    if name == "memset":
        given = [given[0]._replace(bits=extract(given[0].bits, 0, 8))]
    (accesses.fill if name == "memset" else accesses.copy)(
        run, call, [[into], given, arguments[2], [Lane(FALSE)]]
    )
    size = resize(arguments[2][0].bits, into.bits.width)
    return [into._replace(bits=into.bits + {"mempcpy": size, "stpcpy": size - 1}.get(name, 0))]


FUNCTIONS: Final[dict[str, Intrinsic]] = {
    **dict.fromkeys(("strlen", "strnlen"), _length),
    **{name: partial(_compare, name) for name in ("strcmp", "strncmp", "memcmp", "bcmp")},
    **{name: partial(_find, name) for name in ("memchr", "memrchr", "strchr", "strrchr")},
    **{
        name: partial(_move, name)
        for name in ("memset", "memmove", "memcpy", "mempcpy", "strcpy", "stpcpy", "strncpy")
    },
}
