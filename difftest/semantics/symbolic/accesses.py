"""Allocating, loading and storing, and the conversion between values and bytes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Final

from difftest.ir.calls import CallBase
from difftest.ir.constants import ConstantAggregate, ConstantString
from difftest.ir.instructions import Alloca, Instruction, Load, Store
from difftest.ir.types import I8
from difftest.ir.values import Value
from difftest.semantics.concrete.accesses import is_tail_call
from difftest.semantics.concrete.loops import reachable
from difftest.semantics.concrete.shapes import Shape
from difftest.semantics.symbolic import constraints, memory, promises, survey
from difftest.semantics.symbolic.integers import joined, pieces
from difftest.semantics.symbolic.memory import POISON, UNDEF, Byte, Written
from difftest.semantics.symbolic.pointers import can_reach, is_aligned, is_dead
from difftest.semantics.symbolic.run import Access, Run
from difftest.semantics.symbolic.terms import (
    FALSE,
    TRUE,
    Term,
    all_of,
    any_of,
    const,
    eq,
    extract,
    ite,
    resize,
    ult,
    unknown,
)
from difftest.semantics.symbolic.values import (
    MAX_BYTES,
    NOWHERE,
    TAG_BITS,
    WILD,
    Lane,
    Lanes,
    Unproved,
    scalars_of,
)
from difftest.semantics.symbolic.world import over_tags

_ZERO: Final = const(0, 8)


def _leaves(shape: Shape, offset: int = 0) -> Iterator[tuple[int, Shape]]:
    """Its scalars and vectors, each with its offset."""
    if not shape.is_aggregate:
        yield offset, shape
    for inner, member in shape.members if shape.is_aggregate else ():
        yield from _leaves(member, offset + inner)


def _odd_tag(shape: Shape) -> Term:
    """Marks a type that does not fill its bytes, which only a load of the same type may read."""
    if shape.bits >> 7 or shape.count >> 5:
        raise Unproved(f"the type {shape.type} in memory")
    return const(1 << TAG_BITS - 2 | shape.is_vector << 12 | shape.count << 7 | shape.bits, TAG_BITS)


def _encode_leaf(run: Run, shape: Shape, value: Lanes) -> list[Byte]:
    order, width = -1 if run.shapes.layout.big_endian else 1, shape.lane.bits
    lanes, found = value[::order], []
    bits = resize(joined(lane.bits for lane in lanes), 8 * shape.size)
    for at, piece in enumerate(pieces(bits, 8)):
        within = lanes[8 * at // width : (8 * at + 7) // width + 1]
        tag = within[0].tag
        if shape.bits & 7:
            tag = _odd_tag(shape)
        elif shape.lane.is_pointer:  # Null is stored as zeros are.
            tag = (
                ite(eq(within[0].bits, 0) & eq(tag, NOWHERE), WILD, tag)
                if not within[0].bits.is_loose
                else tag
            )
        found.append(Byte(piece, const(~shape.mask >> 8 * at, 8), any_of(x.poison for x in within), tag))
    return found[::order]


def _undef_part(byte: Byte) -> tuple[Term, Byte] | None:
    """If a byte's only choice is of some bits outright: that choice, and the byte with a mask instead."""
    bits = byte.bits
    if byte.undef.value != 0 or byte.poison.is_loose or byte.tag.is_loose:
        return None
    if bits.op == "loose" or (bits.op == "extract" and bits.args[0].op == "loose" and not bits.data & 7):
        return bits, UNDEF._replace(poison=byte.poison)
    for plain, masked in (bits.args, bits.args[::-1]) if bits.op == "bvxor" else ():
        for choice, mask in (masked.args, masked.args[::-1]) if masked.op == "bvand" else ():
            if choice.op == "loose" and not (plain.is_loose or mask.is_loose):
                return choice, byte._replace(bits=plain, undef=mask)
    return None


def encode(run: Run, shape: Shape, value: Lanes) -> list[Byte]:
    if shape.size > MAX_BYTES:
        raise Unproved("a very large value in memory")
    found = [UNDEF] * shape.size
    for offset, leaf in _leaves(shape):
        found[offset : offset + leaf.size] = _encode_leaf(run, leaf, value[: leaf.count])
        value = value[leaf.count :]
    run.world.inexact += ["padding"] * (shape.is_aggregate and UNDEF in found)
    # Undef that is only being moved goes back to being a mask, unless its bytes depend on each other.
    parts = {at: _undef_part(byte) for at, byte in enumerate(found) if any(term.is_loose for term in byte)}
    uses = Counter(part[0] for part in parts.values() if part)
    if len(uses) == len(parts):
        for at, part in parts.items():
            found[at] = part[1] if part else found[at]
    return found


def _decode_leaf(run: Run, shape: Shape, data: list[Byte]) -> Lanes:
    order, width = -1 if run.shapes.layout.big_endian else 1, shape.lane.bits
    data, lanes = data[::order], []
    if shape.bits & 7:
        run.world.inexact.append("a type that does not fill its bytes")
        odd = _odd_tag(shape)

        def is_typed(tag: Term) -> Term:
            return eq(tag, odd) if tag.op == "const" else unknown("was stored as", 1, tag, odd)

        typed = TRUE if run.world.is_plain else all_of(over_tags(byte.tag, is_typed) for byte in data)
        data = [byte._replace(undef=ite(typed, byte.undef, UNDEF.undef)) for byte in data]
    bits = joined(run.with_undef(Lane(byte.bits), byte.undef).bits for byte in data)
    for low in range(0, shape.bits, width):
        within = data[low // 8 : (low + width + 7) // 8]
        lane = Lane(extract(bits, low, width))
        if shape.lane.is_pointer:
            tag = ite(all_of(eq(byte.tag, within[0].tag) for byte in within), within[0].tag, WILD)
            made = WILD if run.null_is_valid(shape.lane) else ite(eq(lane.bits, 0), NOWHERE, WILD)
            lane = lane._replace(tag=over_tags(tag, lambda x, made=made: made if x is WILD else x))  # type: ignore[misc]
        lanes.append(lane.spoilt(any_of(byte.poison for byte in within)))
    return lanes[::order]


def bytes_of(run: Run, constant: Value) -> list[Byte]:
    """What a constant global holds."""
    if constant not in run.images:
        shape = run.shapes[constant.type]
        found = [UNDEF] * shape.stride
        if isinstance(constant, ConstantString):
            found = [Byte(const(byte, 8), _ZERO, FALSE, WILD) for byte in constant.data]
        elif isinstance(constant, ConstantAggregate) and shape.is_aggregate:
            for (offset, member), part in zip(shape.members, constant.operands, strict=True):
                found[offset : offset + member.size] = bytes_of(run, part)[: member.size]
        else:
            found[: shape.size] = encode(run, shape, run.value(constant))
        run.images[constant] = found
    return run.images[constant]


def _locate(run: Run, site: Instruction, index: int, pointer: Lanes, length: Term, is_write: bool) -> Lane:
    """Checks and records an access through that operand. One of no bytes is always allowed."""
    shape, world = run.shapes[site.operands[index].type].lane, run.world
    space = getattr(shape.type, "address_space", 0)
    if world.address_space not in (None, space):
        raise Unproved("accesses in more than one address space")
    world.address_space, happens = space, ~eq(length, 0)
    (place,) = run.defined(pointer, happens)
    size = resize(length, shape.bits)
    allowed = eq(resize(size, length.width), length) & can_reach(run, shape, place, size, to_write=is_write)
    allowed &= is_aligned(place.bits, getattr(site, "align", 1))
    if is_write or not run.is_source:
        allowed &= ~is_dead(run, place)
    world.inexact += ["a tail call"] * (is_tail_call(site) and promises.has_stack(run))
    if is_tail_call(site) and not run.is_source:
        allowed &= over_tags(place.tag, lambda tag: _is_off_stack(run, tag))
    run.forbid(happens & ~allowed)
    run.accesses.append(Access(run.state.guard, place, size, is_write, promises.of_access(run, site)))
    return place


def _is_off_stack(run: Run, tag: Term) -> Term:
    kind, is_copied = run.world.kind_of(tag), "byval" in promises.made_by(run.function)
    return const(kind == "global" or (kind == "argument" and not is_copied) or not promises.has_stack(run), 1)


def _write(run: Run, place: Lane, length: Term, content: Callable[[Term], Byte]) -> None:
    run.state.memory = Written(run.state.memory, place, resize(length, place.bits.width), content)


def _plain_size(run: Run, access: Load | Store) -> tuple[Shape, Term]:
    shape = run.shapes[access.accessed_type]
    if not access.is_simple:
        raise Unproved("a volatile or atomic access")
    if not 0 < shape.size <= MAX_BYTES or not scalars_of(shape):
        raise Unproved("an access of no bytes, or of very many")
    return shape, const(shape.size, 64)


def read(run: Run, site: Instruction, index: int, pointer: Lanes, shape: Shape, size: Term) -> Lanes:
    """Through that operand. `size` is the shape's, or 0 where the access does not happen."""
    place = _locate(run, site, index, pointer, size, False)
    data = [run.reader.read(run.state.memory, place.tag, place.bits + at) for at in range(shape.size)]
    return [x for at, leaf in _leaves(shape) for x in _decode_leaf(run, leaf, data[at : at + leaf.size])]


def write(run: Run, site: Instruction, pointer: Lanes, shape: Shape, size: Term, value: Lanes) -> None:
    """Through the second operand."""
    data = encode(run, shape, value)
    _write(run, _locate(run, site, 1, pointer, size, True), size, lambda offset: memory.select(data, offset))


def load(run: Run, instruction: Load) -> Lanes:
    value = read(run, instruction, 0, run.operand(instruction, 0), *_plain_size(run, instruction))
    return constraints.constrained(
        run, instruction.type, value, [constraints.from_metadata(instruction.metadata)]
    )


def fetch(run: Run, call: CallBase, index: int, pointer: Lanes, offset: int) -> Lane:
    """One byte, on behalf of a call."""
    moved = pointer[0]._replace(bits=pointer[0].bits + offset)
    return read(run, call, index, [moved], run.shapes[I8], const(1, 64))[0]


def store(run: Run, instruction: Store) -> Lanes:
    value, pointer = run.operands(instruction)
    write(run, instruction, pointer, *_plain_size(run, instruction), value)
    return []


def _bulk_length(run: Run, arguments: list[Lanes]) -> Term:
    if arguments[3][0].bits is not FALSE:
        raise Unproved("a volatile or atomic access")
    return run.defined(arguments[2])[0].bits


def fill(run: Run, call: CallBase, arguments: list[Lanes]) -> Lanes:
    length, (byte,) = (
        _bulk_length(run, arguments),
        encode(run, run.shapes[I8], arguments[1]),
    )
    _write(run, _locate(run, call, 0, arguments[0], length, True), length, lambda _: byte)
    return []


def copy(run: Run, call: CallBase, arguments: list[Lanes]) -> Lanes:
    length, before = _bulk_length(run, arguments), run.state.memory
    into, place = (_locate(run, call, index, arguments[index], length, not index) for index in (0, 1))
    if "cpy" in call.callee_name:
        size, world = resize(length, into.bits.width), run.world
        meet = over_tags(into.tag, lambda a: over_tags(place.tag, lambda b: const(world.may_alias(a, b), 1)))
        overlap = ult(into.bits - place.bits, size) | ult(place.bits - into.bits, size)
        run.forbid(meet & overlap & ~eq(into.bits, place.bits))
    _write(run, into, length, lambda offset: run.reader.read(before, place.tag, place.bits + offset))
    return []


def _renew(run: Run, alloca: Value, is_alive: bool) -> Lane:
    local = run.world.locals[alloca]
    place = Lane(local.low, FALSE, local.tag)
    run.state.dead[local.tag] = const(not is_alive, 1)
    _write(run, place, local.high - local.low, lambda _: UNDEF if is_alive else POISON)
    return place


def allocate(run: Run, alloca: Alloca) -> Lanes:
    if alloca not in run.world.locals or alloca.keywords:
        raise Unproved("an alloca of unknown size or special use")
    if any(alloca.parent in reachable(block) for block in alloca.parent.successors):
        raise Unproved("an alloca in a loop")
    return [_renew(run, alloca, not survey.has_markers(alloca, "llvm.lifetime.start"))]


def mark_lifetime(run: Run, call: CallBase, arguments: list[Lanes]) -> Lanes:
    """The pointer comes last. Before LLVM 22 a size came first."""
    alloca = call.operands[call.argument_count - 1]
    local = run.world.locals.get(alloca)
    if local is None or (
        arguments[1:] and arguments[0][0].bits.value not in ((local.high - local.low).value, 2**64 - 1)
    ):
        raise Unproved("a lifetime marker on something other than a whole alloca")
    _renew(run, alloca, call.calls_intrinsic("llvm.lifetime.start"))
    if not local.is_private:
        run.state.era += 1
    return []
