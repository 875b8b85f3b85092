"""Shrink types: everywhere at once, in one web of places, or by halving every size in the module."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, count

from difftest.ir.calls import Call
from difftest.ir.constants import ConstantInt
from difftest.ir.datalayout import DataLayout
from difftest.ir.instructions import Alloca, GetElementPtr, Instruction
from difftest.ir.module import Argument, Module
from difftest.ir.types import (
    DOUBLE,
    FLOAT,
    I1,
    I8,
    I16,
    I32,
    I64,
    PTR,
    ArrayType,
    FloatType,
    IntType,
    PointerType,
    StructType,
    Type,
    VectorType,
)
from difftest.reduce import surgery
from difftest.reduce.editing import Edits, alternatives
from difftest.reduce.passes.operands import smaller_numbers
from difftest.reduce.retyping import Change, retype
from difftest.reduce.webs import Held, Place, find_webs, is_address, type_at

_PLAIN_INTEGERS = (I8, I16, I32, I64)


def _change(old: Type, new: Type, kept: Sequence[int] = ()) -> Change:
    return Change({old: new}.get, {old: kept} if kept else {})


def _shrinkings(type: Type, layout: DataLayout) -> Iterator[Change]:
    """Ways to simplify the outermost layer of a type, the boldest first."""
    for new in dict.fromkeys(_scalars_for(type, layout)):
        if new is not type and new not in type.subtypes:
            yield _change(type, new)
    if isinstance(type, StructType):
        yield from _struct_shrinkings(type)
    if isinstance(type, ArrayType | VectorType):
        yield _change(type, type.element, [0])
    if type.is_aggregate and type.is_sized and not type.is_scalable:
        as_bytes = ArrayType(I8, layout.alloc_size(type))
        if as_bytes is not type:
            yield _change(type, as_bytes)
    if isinstance(type, ArrayType):
        yield from (_change(type, ArrayType(type.element, n)) for n in smaller_numbers(type.count) if n > 1)
    if isinstance(type, VectorType):
        lengths = [(n, type.scalable) for n in dict.fromkeys([2, *smaller_numbers(type.count)]) if n > 1]
        for length in [(type.count, False)] * type.scalable + lengths:
            yield Change(partial(_with_length, type, *length))


def _with_length(like: VectorType, length: int, scalable: bool, type: Type) -> Type | None:
    """All vectors of one length change together, or a compare would no longer fit its operands."""
    if isinstance(type, VectorType) and (type.count, type.scalable) == (like.count, like.scalable):
        return VectorType(type.element, length, scalable)
    return None


def _scalars_for(type: Type, layout: DataLayout) -> Iterator[Type]:
    yield I8
    if type in _PLAIN_INTEGERS:
        yield from _PLAIN_INTEGERS[: _PLAIN_INTEGERS.index(type)]
    elif isinstance(type, IntType):
        yield from _PLAIN_INTEGERS
        widths = [*smaller_numbers(type.bits), type.bits % 8, type.bits % 8 + 8, type.bits - 8]
        yield from (IntType(bits) for bits in sorted(widths) if 0 < bits < type.bits)
    elif type.is_sized and not type.is_scalable:
        bits = max(8, 1 << (8 * layout.store_size(type) - 1).bit_length())
        if bits <= 128:
            yield IntType(bits)
    if isinstance(type, PointerType):
        yield from (PTR, PointerType(min(1, type.address_space)))
    if isinstance(type, FloatType) and type is not FLOAT:
        yield from (FLOAT, DOUBLE)


def _struct_shrinkings(type: StructType) -> Iterator[Change]:
    numbers = range(len(type.fields))
    for field, number in {type.fields[number]: number for number in reversed(numbers)}.items():
        yield _change(type, field, [number])
    if type.opaque:
        return
    half = len(numbers) // 2
    dropped = [numbers[half:], numbers[:half]] * (half > 1) + [[number] for number in reversed(numbers)]
    for gone in dropped if len(numbers) > 1 else []:
        kept = [number for number in numbers if number not in gone]
        yield _change(type, _like(type, [type.fields[number] for number in kept], type.packed), kept)
    if type.name is not None:
        yield _change(type, StructType(type.fields, type.packed))
    if type.packed:
        yield _change(type, _like(type, type.fields, False))


def _like(struct: StructType, fields: Sequence[Type], packed: bool) -> StructType:
    return (
        StructType(fields, packed)
        if struct.name is None
        else StructType.identified(struct.name, fields, packed)
    )


def _types_within(places: Iterable[Place]) -> list[Type]:
    """Outer types before their members."""
    found = dict.fromkeys(map(type_at, places))
    pending = list(found)
    for type in pending:
        members = [member for member in dict.fromkeys(type.subtypes) if member not in found]
        found.update(dict.fromkeys(members))
        pending += members
    return pending


def _shrink(module: Module, places: list[Place], types: Iterable[Type]) -> Edits:
    addresses = {type_at(place) for place in places if is_address(place)}
    for type in types:
        for change in _shrinkings(type, module.layout):
            if type not in addresses or isinstance(change(type), PointerType):
                yield partial(retype, module, places, change)


def _free_webs(module: Module) -> list[list[Place]]:
    return [web for web in find_webs(module) if not _is_rigid(web)]


def _is_rigid(web: list[Place]) -> bool:
    """Conditions, and the constant lengths and flags of intrinsics, have the types that they must."""
    if all(type_at(place) is I1 for place in web) and any(_is_condition(place) for place in web):
        return True
    of_intrinsic = any(isinstance(p, Argument) and surgery.is_intrinsic(p.function) for p in web)
    variable = any(isinstance(p, Instruction) or (isinstance(p, Argument) and p.use_count) for p in web)
    return of_intrinsic and not variable and isinstance(type_at(web[0]), IntType)


def _is_condition(place: Place) -> bool:
    if isinstance(place, Held):
        return False
    if isinstance(place, Instruction) and place.opcode in ("icmp", "fcmp"):
        return True
    uses = [place] if isinstance(place, tuple) else place.uses
    return any(getattr(user, "opcode", "") in ("br", "select") and index == 0 for user, index in uses)


@alternatives
def shrink_types_everywhere(module: Module) -> Edits:
    places = list(chain.from_iterable(_free_webs(module)))
    yield partial(retype, module, places, Change(lambda type: I8 if _is_data(type) else None))
    types = _types_within(places)
    yield from _shrink(module, places, types)
    taken = {type.name for type in types if isinstance(type, StructType)}
    name = next(name for number in count() if (name := f"T{number or ''}") not in taken)
    for type in types:
        if isinstance(type, StructType) and type.name is not None:
            renamed = StructType.identified(name, None if type.opaque else type.fields, type.packed)
            yield partial(retype, module, places, _change(type, renamed))


def _is_data(type: Type) -> bool:
    return not isinstance(type.scalar, PointerType) and type.scalar is not I1


@alternatives
def shrink_types_in_webs(module: Module) -> Edits:
    for web in _free_webs(module):
        yield from _shrink(module, web, _types_within(web))


@alternatives
def halve_sizes(module: Module) -> Edits:
    """Widths, offsets and lengths that depend on one another can only shrink together."""
    yield partial(_halve, module, _halved_width)
    yield partial(_halve, module, _halved_length)


def _halved_width(type: Type) -> Type | None:
    if isinstance(type, IntType | FloatType) and type.bits % 16 == 0:
        return FLOAT if type is DOUBLE else IntType(type.bits // 2)
    return _halved_length(type) if type.subtypes == (I8,) else None


def _halved_length(type: Type) -> Type | None:
    if isinstance(type, VectorType) and type.count > 2:
        return VectorType(type.element, (type.count + 1) // 2, type.scalable)
    if isinstance(type, ArrayType):
        return ArrayType(type.element, (type.count + 1) // 2)
    return _halved_width(type) if not type.subtypes else None


def _halve(module: Module, rule: Callable[[Type], Type | None]) -> None:
    for instruction in module.instructions():
        position = _byte_count_position(instruction)
        number = instruction.operands[position] if position is not None else None
        if position is not None and isinstance(number, ConstantInt):
            instruction.set_operand(position, ConstantInt(number.type, (number.signed + 1) // 2))
    retype(module, chain.from_iterable(_free_webs(module)), Change(rule))


def _byte_count_position(instruction: Instruction) -> int | None:
    if isinstance(instruction, GetElementPtr) and instruction.source_type is I8 and instruction.indices:
        return 1
    if isinstance(instruction, Alloca) and instruction.allocated_type is I8:
        return 0
    is_block_operation = isinstance(instruction, Call) and instruction.callee_name.startswith("llvm.mem")
    return 2 if is_block_operation else None
