"""Instructions and intrinsics that allocate, read or write memory."""

from __future__ import annotations

from typing import Any

from difftest.ir.attributes import Attributes
from difftest.ir.calls import Call, CallBase
from difftest.ir.instructions import Alloca, Instruction, Load, MemoryAccess, Store
from difftest.semantics.concrete import constraints, ordering
from difftest.semantics.concrete.bytewise import NO_MARKS, Bytes, poisoned, require_small
from difftest.semantics.concrete.effects import READ, WRITE
from difftest.semantics.concrete.events import Access
from difftest.semantics.concrete.machine import Machine
from difftest.semantics.concrete.pointers import locate
from difftest.semantics.concrete.shapes import Shape
from difftest.semantics.concrete.values import Block, Datum, Pointer, UndefinedBehaviour, Unmodelled, masks


def allocate(machine: Machine, instruction: Alloca) -> Pointer:
    count = machine.values[instruction.operands[0]]
    if count.__class__ is not int:
        machine.require_defined(count, "the size of an alloca")
    size = count * machine.shapes[instruction.allocated_type].stride
    if size >> machine.shapes[instruction.type].index_bits - 1:
        raise UndefinedBehaviour("an alloca larger than half the address space")
    block = machine.new_local(f"%{instruction.name or 'alloca'}", size, instruction.align)
    machine.locals.append(block)
    if instruction in machine.program.born_dead:
        machine.memory.dead.add(block)
    return Pointer(block, 0)


def read(
    machine: Machine,
    site: Instruction,
    place: Pointer,
    size: int,
    shape: Shape | None = None,
    attributes: Attributes | None = None,
) -> Bytes:
    """From a place that has been located."""
    block: Any = place.block
    memory, guard = machine.memory, machine.guard
    if block in memory.dead:
        # A dead alloca gives poison since LLVM 22, and LLVM takes `dereferenceable` to outlast a `free`.
        if machine.is_source or (block.is_local and block.is_heap):
            raise UndefinedBehaviour("load outside the object's lifetime")
        return poisoned(size)
    if guard:
        _check_tail(machine, site, block)
        _note_unsteady(machine, site, block)
        if not guard.check(place, size, READ, site, machine.program.plans):
            return poisoned(size)
    return memory.read(block, place.offset, size, shape, attributes)


def write(
    machine: Machine, site: Instruction, place: Pointer, size: int, data: Bytes, access: str = "store"
) -> None:
    block: Any = place.block
    if block.is_constant:
        raise UndefinedBehaviour(f"{access} to a constant")
    if block in machine.memory.dead:
        raise UndefinedBehaviour(f"{access} outside the object's lifetime")
    if machine.guard:
        _check_tail(machine, site, block)
        _note_unsteady(machine, site, block)
        machine.guard.check(place, size, WRITE, site, machine.program.plans)
    machine.memory.write(block, place.offset, size, data)


def _note_unsteady(machine: Machine, site: Instruction, block: Block) -> None:
    if machine.guard and block in machine.guard.unsteady and not ordering.is_seen(site):
        machine.leeway = "memory that is accessed both plainly and as volatile or atomic"


def _check_tail(machine: Machine, site: Instruction, block: Block) -> None:
    if site.__class__ is Call and is_barred_by_tail(machine, site, block):
        raise UndefinedBehaviour("a tail call accesses its caller's stack")


def is_barred_by_tail(machine: Machine, site: Instruction | None, block: Block) -> bool:
    return is_tail_call(site) and machine.guard is not None and machine.guard.frames[-1].stacks(block)


def is_tail_call(site: Instruction | None) -> bool:
    return getattr(site, "tail", "") in ("tail", "musttail")


def fetch(machine: Machine, site: Instruction, pointer: Datum, shape: Shape, align: int = 1) -> Datum:
    """A plain load on behalf of a call."""
    place = locate(machine, pointer, shape.size, align, "load", site)
    return machine.memory.decode(shape, read(machine, site, place, shape.size, shape))


def deposit(
    machine: Machine, site: Instruction, pointer: Datum, shape: Shape, value: Datum, align: int = 1
) -> None:
    place = locate(machine, pointer, shape.size, align, "store", site)
    write(machine, site, place, shape.size, machine.memory.encode(shape, value))


def _is_unremarkable(machine: Machine, instruction: MemoryAccess, pointer: Datum, size: int) -> bool:
    """The commonest access: a plain and valid one to the function's own stack, which no promise is about."""
    if (
        pointer.__class__ is not Pointer
        or instruction.metadata
        or instruction.volatile
        or instruction.ordering
    ):
        return False
    block, offset, via = pointer
    if not block or via or not block.is_local or block in machine.memory.dead:
        return False
    guard, align = machine.guard, instruction.align
    is_own = not guard or (block.birth > guard.frames[-1].births and not guard.invariant)
    return bool(is_own and 0 <= offset <= block.size - size and align <= block.align and not offset % align)


def load(machine: Machine, instruction: Load) -> Datum:
    shape, memory = machine.shapes[instruction.type], machine.memory
    pointer, size = machine.values[instruction.operands[0]], shape.size
    if not size and not machine.is_source:
        return shape.zero()
    if not shape.bits & 7 and _is_unremarkable(machine, instruction, pointer, size):
        return memory.decode(shape, memory.read(pointer.block, pointer.offset, size, shape))
    promises = None
    if instruction.metadata:
        plans = machine.program.plans
        if instruction not in plans:
            plans[instruction] = constraints.from_metadata(instruction.metadata)
        promises = plans[instruction]
    place = locate(
        machine,
        pointer,
        size,
        instruction.align,
        "atomic access" if instruction.ordering else "load",
        instruction,
    )
    data = read(machine, instruction, place, size, shape, promises and promises.attributes)
    if instruction.volatile or instruction.ordering:
        ordering.report(machine, instruction, place, shape, None)
        if machine.guard and place.block and place.block not in memory.dead and not data[2]:
            data = memory.read(place.block, place.offset, size, shape)  # As other threads have left it.
        data = ordering.interference(machine, instruction, place, shape) or data
    if (
        machine.guard
        and "invariant.group" in instruction.metadata
        and not machine.guard.check_group(place, size, data, READ)
    ):
        data = poisoned(size)
    is_typed = False
    if shape.bits & 7 and machine.guard and place.block and not data[0] >> shape.bits:
        is_typed = memory.is_untouched(place.block, place.offset, size)
    value = memory.decode(shape, data, is_typed)
    return promises.apply(machine, shape, value, instruction) if promises else value


def store(machine: Machine, instruction: Store) -> None:
    value, pointer = instruction.operands
    shape, memory = machine.shapes[value.type], machine.memory
    if not shape.size and not machine.is_source:
        return
    place = machine.values[pointer]
    if not shape.is_aggregate and _is_unremarkable(machine, instruction, place, shape.size):
        memory.write(place.block, place.offset, shape.size, memory.encode(shape, machine.values[value]))
        return
    access = "atomic access" if instruction.ordering else "store"
    place = locate(machine, place, shape.size, instruction.align, access, instruction)
    data = memory.encode(shape, machine.values[value])
    if shape.is_aggregate and machine.is_source and memory.has_held_poison and place.block:
        # LLVM stores an aggregate field by field, so whatever was in the padding may stay.
        padding = memory.encode(shape, shape.zero())[1]
        kept = memory.read(place.block, place.offset, shape.size)[2] & padding
        data = data[0], data[1] & ~kept, data[2] | kept, data[3]
    write(machine, instruction, place, shape.size, data, access)
    if machine.guard and "invariant.group" in instruction.metadata:
        machine.guard.check_group(place, shape.size, data, WRITE)
    if instruction.volatile or instruction.ordering:
        ordering.report(machine, instruction, place, shape, data)


def _bulk_length(machine: Machine, call: CallBase, length: Datum) -> int:
    machine.require_defined(length, "the length of a memory intrinsic")
    if (
        length
        and call.argument_count > 3
        and machine.values[call.operands[3]]
        and "element" not in call.callee_name
    ):
        machine.observer.accesses.append(Access("volatile memory intrinsic", None, 0, length, None, call))
    return int(length)


def _alignment(call: CallBase, index: int) -> Any:
    return call.attributes.parameter(index).get("align", 1)


def copy(machine: Machine, call: CallBase, arguments: list[Datum]) -> None:
    """memcpy and memmove."""
    if size := _bulk_length(machine, call, arguments[2]):
        into = locate(machine, arguments[0], size, _alignment(call, 0), "memory intrinsic", call)
        place = locate(machine, arguments[1], size, _alignment(call, 1), "memory intrinsic", call)
        if (
            place.block is into.block
            and 0 < abs(into.offset - place.offset) < size
            and "cpy" in call.callee_name
        ):
            raise UndefinedBehaviour("memcpy between overlapping ranges")
        write(machine, call, into, size, read(machine, call, place, size), "memory intrinsic")


def fill(machine: Machine, call: CallBase, arguments: list[Datum]) -> None:
    if size := _bulk_length(machine, call, arguments[2]):
        place = locate(machine, arguments[0], size, _alignment(call, 0), "memory intrinsic", call)
        ones = int.from_bytes(b"\1" * require_small(size), "little")
        bits, undef, poison = ((part & 0xFF) * ones for part in masks(arguments[1]))
        write(machine, call, place, size, (bits, undef, poison, NO_MARKS), "memory intrinsic")


def fill_with_pattern(machine: Machine, call: CallBase, arguments: list[Datum]) -> None:
    shape = machine.shapes[call.operands[1].type]
    if count := _bulk_length(machine, call, arguments[2]):
        block, offset, via = locate(
            machine, arguments[0], require_small(count * shape.stride), _alignment(call, 0), "store", call
        )
        for at in range(offset, offset + count * shape.stride, shape.stride):
            machine.memory.spend(8)
            deposit(machine, call, Pointer(block, at, via), shape, arguments[1])


def mark_lifetime(machine: Machine, call: CallBase, arguments: list[Datum]) -> None:
    """The pointer comes last: before LLVM 22, a size came first."""
    pointer, memory = arguments[-1], machine.memory
    if pointer.__class__ is not Pointer:
        return
    block = pointer.block
    if not isinstance(call.operands[call.argument_count - 1], Alloca) or not block:  # As before LLVM 22.
        if not machine.guard:
            raise Unmodelled("a lifetime marker on something other than an alloca")
        if not block or not block.is_local or block.is_heap or pointer.offset:
            machine.doubts["a lifetime marker on something other than an alloca"] = None
            return
    if machine.guard:
        machine.guard.renew(block)
        memory.captured.pop(block, None)
    if call.callee_name.startswith("llvm.lifetime.end"):
        memory.dead.add(block)
    elif block in memory.dead or not memory.poisons_padding:
        memory.dead.discard(block)
        memory.forget(block)
    else:  # Starting a live object again gave poison before LLVM 22.
        memory.write(block, 0, block.size, poisoned(block.size))


def save_stack(machine: Machine, _call: CallBase, _arguments: list[Datum]) -> Pointer:
    return Pointer(machine.new_local("the top of the stack", 0, 16), 0)


def restore_stack(machine: Machine, _call: CallBase, arguments: list[Datum]) -> None:
    """LLVM may give an alloca a longer life than this, so only the source's are ended."""
    top = arguments[0]
    if machine.guard and machine.is_source:
        if top.__class__ is not Pointer or not top.block or not top.block.is_local:
            raise UndefinedBehaviour("stackrestore of what stacksave did not give")
        machine.memory.dead.update(block for block in machine.locals if block.birth > top.block.birth)
