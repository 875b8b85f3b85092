"""Loads and stores under a mask: an access for each lane, on the inputs that leave it on."""

from __future__ import annotations

from collections.abc import Iterator

from difftest.ir.calls import CallBase
from difftest.semantics.concrete.shapes import Shape
from difftest.semantics.symbolic import accesses
from difftest.semantics.symbolic.pointers import is_aligned
from difftest.semantics.symbolic.run import Run
from difftest.semantics.symbolic.terms import FALSE, Term, const, ite
from difftest.semantics.symbolic.values import Lane, Lanes, Unproved, either


def _lanes(run: Run, shape: Shape, arguments: list[Lanes]) -> Iterator[tuple[Term, Lane, Term]]:
    """For each: whether it is on, its address, and the bytes that it accesses.

    `arguments` are the pointer, before LLVM 22 its alignment, and the mask.
    """
    pointers, *align, mask = arguments
    if shape.bits & 7:
        raise Unproved("a masked access to lanes that are not whole bytes")
    if align:
        pointers = [x.spoilt(~is_aligned(x.bits, align[0][0].bits.data or 1)) for x in pointers]
    if len(pointers) < len(mask):
        pointers = [pointers[0]._replace(bits=pointers[0].bits + n * shape.size) for n in range(len(mask))]
    if any(lane.poison is not FALSE or lane.bits.is_loose for lane in mask):
        raise Unproved("a mask that may be undef or poison, of which the LangRef says nothing")
    for on, pointer in zip(mask, pointers, strict=True):
        yield on.bits, pointer, ite(on.bits, const(shape.size, 64), const(0, 64))


def load(run: Run, call: CallBase, arguments: list[Lanes]) -> Lanes:
    shape, (*where, rest) = run.shapes[call.type].lane, arguments
    return [
        kept if on is FALSE else either(on, accesses.read(run, call, 0, [pointer], shape, size)[0], kept)
        for (on, pointer, size), kept in zip(_lanes(run, shape, where), rest, strict=True)
    ]


def store(run: Run, call: CallBase, arguments: list[Lanes]) -> Lanes:
    shape, (values, *where) = run.shapes[call.operands[0].type].lane, arguments
    for (on, pointer, size), value in zip(_lanes(run, shape, where), values, strict=True):
        if on is not FALSE:
            accesses.write(run, call, [pointer], shape, size, [value])
    return []
