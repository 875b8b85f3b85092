"""Pointer arithmetic, and whether a pointer may be used."""

from __future__ import annotations

from difftest.ir.instructions import GetElementPtr, field_number
from difftest.ir.types import StructType
from difftest.semantics.concrete.shapes import Shape
from difftest.semantics.symbolic import integers
from difftest.semantics.symbolic.operations import lanewise
from difftest.semantics.symbolic.run import Run
from difftest.semantics.symbolic.terms import FALSE, TRUE, Term, const, eq, extract, ule, ult, unknown
from difftest.semantics.symbolic.values import Lane, Lanes, require_address
from difftest.semantics.symbolic.world import over_tags


def is_aligned(address: Term, align: int) -> Term:
    zeros = min(align.bit_length() - 1, address.width)
    return eq(extract(address, 0, zeros), 0) if zeros else TRUE


def _spans(low: Term, high: Term, address: Term, length: Term) -> Term:
    """Whether the bytes lie within the bounds. Offsets from a known start fold to constants."""
    offset, size = address - low, high - low
    if offset.value is not None and size.value is not None and length.value is not None:
        return const(offset.value + length.value <= size.value, 1)
    if size.value is not None:
        return (
            ule(offset, size) & ule(length, size - offset)
            if length.value is None
            else (FALSE if length.value > size.value else ule(offset, size - length))
        )
    end = address + length
    return ule(low, address) & ule(address, end) & ule(end, high)


def can_reach(run: Run, shape: Shape, pointer: Lane, length: Term, *, to_write: bool = False) -> Term:
    """Whether these bytes are all in the pointer's object. A local may still be dead."""

    def answer(tag: Term) -> Term:
        found = run.world.object_of(tag, pointer.bits, shape)
        allowed = _spans(found.low, found.high, pointer.bits, length) & (
            found.is_writable if to_write else TRUE
        )
        if found.kind in ("local", "global"):
            return allowed
        if not run.world.is_plain and run.state.era.value != 0:
            allowed &= unknown("is alive", 1, found.tag, run.state.era)
        return allowed

    is_barred = (
        eq(pointer.bits, 0) if run.world.may_be_at_null(shape) and not run.null_is_valid(shape) else FALSE
    )
    return over_tags(pointer.tag, answer) & ~is_barred


def is_dead(run: Run, pointer: Lane) -> Term:
    return over_tags(pointer.tag, lambda tag: run.state.dead.get(tag, FALSE))


def _is_in_bounds(run: Run, shape: Shape, base: Lane, address: Term) -> Term:
    def answer(tag: Term) -> Term:
        found = run.world.object_of(tag, base.bits, shape, "arithmetic")
        return _spans(found.low, found.high, address, const(0, address.width))

    return over_tags(base.tag, answer)


def get_element_pointer(run: Run, instruction: GetElementPtr) -> Lanes:
    shape, flags = run.shapes[instruction.type].lane, instruction.flags
    require_address(shape)
    wraps = ["nsw"] * bool(flags & {"inbounds", "nusw"}) + ["nuw"] * ("nuw" in flags)

    def operation(base: Lane, *indices: Lane) -> Lane:
        total, poison, moves = Lane(const(0, shape.bits)), base.poison, FALSE
        stays = _is_in_bounds(run, shape, base, base.bits) if "inbounds" in flags else TRUE
        address, inner = base.bits, run.shapes[instruction.source_type]
        for depth, index in enumerate(indices):
            if depth and isinstance(inner.type, StructType):
                offset, inner = inner.member(field_number(instruction.operands[depth + 1]))
                step = Lane(const(offset, shape.bits), index.poison)
            else:
                stride, inner = inner.member(1) if depth else (inner.stride, inner)
                opcode, checks = ("trunc", wraps) if index.bits.width > shape.bits else ("sext", [])
                number = integers.convert(opcode, checks, index, shape.bits)
                step = integers.arithmetic("mul", wraps, number, Lane(const(stride, shape.bits)))
            moves |= ~eq(index.bits, 0)
            total = integers.arithmetic("add", wraps, total, step)
            moved = address + step.bits
            if (
                "nsw" in wraps and "inbounds" not in flags
            ):  # No object is large enough for a step to wrap in it.
                poison |= ult(moved, address) ^ step.bits.sign
            if "nuw" in wraps:
                poison |= step.bits.sign if "inbounds" in flags else ult(moved, address)
            if "inbounds" in flags:
                stays &= _is_in_bounds(run, shape, base, moved)
            address = moved
        return Lane(base.bits + total.bits, poison | total.poison | moves & ~stays, base.tag)

    return lanewise(operation, *run.operands(instruction))
