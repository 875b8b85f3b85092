"""Shrink types, everywhere at once or in one web of places."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, count

from difftest.ir.datalayout import DataLayout
from difftest.ir.module import Module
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
from difftest.reduce.editing import Edits, alternatives
from difftest.reduce.passes.operands import smaller_numbers
from difftest.reduce.retyping import Change, retype
from difftest.reduce.webs import Place, free_webs, is_address, type_at, types_within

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


def _shrink(module: Module, places: list[Place], types: Iterable[Type]) -> Edits:
    addresses = {type_at(place) for place in places if is_address(place)}
    for type in types:
        for change in _shrinkings(type, module.layout):
            if type not in addresses or isinstance(change(type), PointerType):
                yield partial(retype, module, places, change)


@alternatives
def shrink_types_everywhere(module: Module) -> Edits:
    places = list(chain.from_iterable(free_webs(module)))
    yield partial(retype, module, places, Change(lambda type: I8 if _is_data(type) else None))
    types = types_within(places)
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
    for web in free_webs(module):
        yield from _shrink(module, web, types_within(web))
