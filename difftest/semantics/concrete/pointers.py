"""Pointer arithmetic and comparison, and the checks that come before every access."""

from __future__ import annotations

from functools import partial
from typing import Any, Final

from difftest.ir.constants import ConstantInt
from difftest.ir.instructions import Compare, GetElementPtr, Instruction, MemoryAccess, field_number
from difftest.ir.types import PointerType, StructType
from difftest.semantics.concrete import integers
from difftest.semantics.concrete.machine import Machine
from difftest.semantics.concrete.operations import INT_ONLY, compare_integers, lanewise
from difftest.semantics.concrete.shapes import Shape
from difftest.semantics.concrete.values import (
    NOWHERE,
    POISON,
    Datum,
    Fuzzy,
    Pointer,
    Settled,
    Undecided,
    UndefinedBehaviour,
    has_poison,
    signed,
)

_MAX_REMEMBERED: Final = 512


def null_is_valid(instruction: Instruction | None) -> bool:
    """Whether an object may lie at address 0, as far as this instruction is concerned."""
    if not isinstance(instruction, Instruction):
        return False
    pointers = [instruction.pointer] if isinstance(instruction, MemoryAccess) else instruction.operands
    spaces = (x.type.scalar.address_space for x in pointers if isinstance(x.type.scalar, PointerType))
    return any(spaces) or "null_pointer_is_valid" in instruction.function.attributes.function


def locate(
    machine: Machine,
    pointer: Datum,
    size: int,
    align: int,
    access: str,
    instruction: Instruction | None = None,
) -> Pointer:
    """With its object filled in. The access must be within bounds and aligned."""
    if pointer.__class__ is not Pointer:
        machine.require_defined(pointer, "an address")
    found: Pointer = pointer
    block, offset, via = found
    if block is None:
        if offset % align:
            raise UndefinedBehaviour(f"misaligned {access}")
        if (even_null := null_is_valid(instruction)) or NOWHERE not in via:
            found = machine.memory.resolve(pointer, create=True, even_null=even_null)
        block, offset, _ = found
        if block is None:
            raise UndefinedBehaviour(f"{access} outside any object")
    elif align > 1 and not is_aligned(pointer, align):
        raise UndefinedBehaviour(f"misaligned {access}")
    if offset < block.start or offset + size > block.size:
        raise UndefinedBehaviour(f"out-of-bounds {access}")
    if block.used and machine.is_source:
        block.use(offset, offset + size)
    return found


def is_aligned(pointer: Pointer, align: int) -> bool:
    """A local may land on any address that its `align` allows, so it is no better aligned than that."""
    block, offset, _ = pointer
    if block is None:
        return not offset % align
    if block.is_local:
        return align <= block.align and not offset % align
    return not (block.address + offset) % align


def _steps(machine: Machine, instruction: GetElementPtr) -> list[tuple[int, int]]:
    """For each index, what to multiply it by and its width; or the offset of a field, and 0."""
    shape = machine.shapes[instruction.source_type]
    steps: list[tuple[int, int]] = []
    for index in instruction.operands[1:]:
        width = machine.shapes[index.type].lane.bits
        if not steps:
            steps.append((shape.stride, width))
        elif isinstance(shape.type, StructType):
            offset, shape = shape.member(field_number(index))
            steps.append((offset, 0))
        elif shape.is_vector and isinstance(index, ConstantInt) and not index.value:
            steps.append((0, 0))
        else:
            stride, shape = shape.member(1)
            steps.append((stride, width))
    return steps


def _plan(machine: Machine, instruction: GetElementPtr) -> Any:
    """The shape of a lane of the result, the steps, and the offsets if they are constant."""
    shape, indices = machine.shapes[instruction.type], instruction.operands[1:]
    if not shape.is_scalar or not all(index.__class__ is ConstantInt for index in indices):
        return shape.lane, _steps(machine, instruction), None
    known, key = machine.shapes[instruction.source_type].offsets, (shape, instruction.flags, *indices)
    if key not in known:
        if len(known) > _MAX_REMEMBERED:
            known.clear()
        steps = _steps(machine, instruction)
        known[key] = (
            shape,
            steps,
            _offsets(instruction.flags, shape, steps, [machine.values[x] for x in indices]),
        )
    return known[key]


def get_element_pointer(machine: Machine, instruction: GetElementPtr) -> Datum:
    values, plans = machine.values, machine.program.plans
    key = instruction, machine.shapes.vscale
    plan = plans.get(key)
    if plan is None:
        plan = plans[key] = _plan(machine, instruction)
    shape, steps, fixed = plan
    base, flags = values[instruction.operands[0]], instruction.flags
    if fixed and base.__class__ is Pointer:
        return _advance(machine, instruction, shape, base, fixed)
    indices = [values[index] for index in instruction.operands[1:]]
    if base.__class__ is Pointer and INT_ONLY.issuperset(map(type, indices)):
        offsets = _offsets(flags, shape, steps, indices)
        return POISON if offsets is None else _advance(machine, instruction, shape, base, offsets)
    return _uncertain_pointer(machine, instruction, plan, base, indices)


def _uncertain_pointer(
    machine: Machine, instruction: GetElementPtr, plan: Any, bases: Datum, columns: list[Datum]
) -> Datum:
    """For vectors, and for operands that are undef or poison."""
    (shape, steps, _), flags = plan, instruction.flags

    def lane(base: Datum, *indices: Datum) -> Datum:
        if base.__class__ is not Pointer or any(index.__class__ is not int for index in indices):
            if any(map(has_poison, (base, *indices))):
                return POISON
            if machine.is_source:
                is_settled = machine.guard and Fuzzy not in map(type, (base, *indices))
                return POISON if flags else (Settled if is_settled else Fuzzy)(0, shape.mask)
            if base.__class__ is not Pointer:
                return base if all(index == 0 for index in indices) else Pointer(None, machine.pick(base))
        offsets = _offsets(flags, shape, steps, [machine.pick(index) for index in indices])
        return POISON if offsets is None else _advance(machine, instruction, shape, base, offsets)

    return lanewise(lane, bases, *columns)


def _offsets(
    flags: frozenset[str], shape: Shape, steps: list[tuple[int, int]], indices: list[int]
) -> tuple[int, int, int, bool] | None:
    """The total offset, the least and greatest on the way, and whether any index moves; None for poison."""
    width = shape.index_bits
    half, mask = 1 << width - 1, (1 << width) - 1
    no_signed_wrap = "inbounds" in flags or "nusw" in flags
    total = unsigned_total = least = greatest = 0
    moves = False
    for position, index in enumerate(indices):
        scale, index_width = steps[position]
        if not index:
            continue
        number = 1 if not index_width else index - (1 << index_width) if index >> index_width - 1 else index
        moves = moves or bool(scale or index_width)
        total += number * scale
        least, greatest = total if total < least else least, total if total > greatest else greatest
        if no_signed_wrap and not (
            -half <= number < half and -half <= number * scale < half and -half <= total < half
        ):
            return None
        unsigned_total += (number & mask) * scale
        if "nuw" in flags and (unsigned_total > mask or (index_width > width and index > mask)):
            return None
    return (total + half & mask) - half, least, greatest, moves


def _advance(
    machine: Machine,
    instruction: GetElementPtr,
    shape: Shape,
    base: Pointer,
    offsets: tuple[int, int, int, bool],
) -> Datum:
    total, least, greatest, moves = offsets
    if not moves:
        return base
    flags = instruction.flags
    if base.block is None and machine.is_source:
        is_valid = null_is_valid(instruction)
        if machine.guard and not base.offset and not is_valid:
            base = Pointer(None, 0, (*base.via, NOWHERE))
        elif flags and NOWHERE not in base.via:
            base = machine.memory.resolve(base, create=True)
    block, offset, via = base
    mask = (1 << shape.index_bits) - 1
    if block is not None:
        if block.size > mask >> 1:  # The LangRef allows no such object.
            raise Undecided("an object larger than half the address space")
        if offset + least >= block.start and offset + greatest <= block.size:
            if block.used and machine.is_source and "inbounds" in flags:
                block.use(offset + least, offset + greatest)
            return POISON if total < 0 and "nuw" in flags else Pointer(block, offset + total, via)
    is_nowhere = machine.guard and block is None and not offset and not null_is_valid(instruction)
    if "inbounds" in flags and (block is not None or machine.is_source or (is_nowhere and total)):
        return POISON
    if flags and block is not None and block.is_local:
        if machine.is_source:  # Whether the address wraps depends on where the object lies.
            return POISON
    elif flags:
        address = (block.address if block else 0) + offset & mask
        if "nuw" in flags and address + (total & mask) > mask:
            return POISON
        if flags != {"nuw"} and (address + least < 0 or address + greatest > mask):
            return POISON
    if block is None:
        return Pointer(None, offset & ~mask | offset + total & mask, via)
    return Pointer(block, signed(offset + total & mask, shape.index_bits), via)


def compare(machine: Machine, instruction: Compare) -> Datum:
    """icmp, on integers or pointers."""
    first, second = instruction.operands
    left, right = machine.values[first], machine.values[second]
    if left.__class__ is int:
        type: Any = first.type
        return compare_integers(machine, instruction, type.bits, left, right)
    shape = machine.shapes[first.type].lane
    if shape.is_pointer:
        return lanewise(partial(_compare_pointers, machine, instruction, shape), left, right)
    return lanewise(partial(compare_integers, machine, instruction, shape.bits), left, right)


def _compare_pointers(
    machine: Machine, instruction: Compare, shape: Shape, left: Datum, right: Datum
) -> Datum:
    if left.__class__ is Pointer and right.__class__ is Pointer and machine.is_source:
        known = _compare_in_source(machine, instruction, left, right)
        if known is not None:
            return known
    left, right = [machine.memory.address(x, shape) if x.__class__ is Pointer else x for x in (left, right)]
    return compare_integers(machine, instruction, shape.bits, left, right)


def _compare_in_source(machine: Machine, instruction: Compare, left: Pointer, right: Pointer) -> Datum:
    """None if the addresses are to decide."""
    first, second = left.block, right.block
    if first and second and first is not second and machine.guard:
        if first.is_constant and second.is_constant and (first.is_mergeable or second.is_mergeable):
            return Settled(0, 1)
        if first.used and second.used:
            machine.guard.last_compared = left, right
    has_local = (first and first.is_local) or (second and second.is_local)
    return _compare_places(instruction, left, right) if has_local else None


def _compare_places(instruction: Compare, left: Pointer, right: Pointer) -> int | None:
    """The answer, if it is the same wherever the objects lie."""
    predicate = instruction.predicate
    if instruction.flags or predicate[0] == "s":
        return None
    if left.block and left.block is right.block:
        size = left.block.size
        if predicate in ("eq", "ne") or all(0 <= offset <= size for offset in (left.offset, right.offset)):
            return int(integers.ORDERS[predicate[-2:]](left.offset, right.offset))
    elif predicate in ("eq", "ne") and _is_inside_or_null(left) and _is_inside_or_null(right):
        return int(predicate == "ne")
    return None


def _is_inside_or_null(pointer: Pointer) -> bool:
    return pointer.block.start <= pointer.offset < pointer.block.size if pointer.block else not pointer.offset
