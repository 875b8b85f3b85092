"""The data layout: how large and how aligned each type is on a target.

Sizes and offsets are in bytes unless a name says bits. For a scalable type they are those at vscale 1.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from difftest.ir.constants import ConstantInt, splat_value
from difftest.ir.errors import InputError
from difftest.ir.types import (
    LABEL,
    X86_AMX,
    ArrayType,
    FloatType,
    IntType,
    PointerType,
    StructType,
    TargetType,
    Type,
    VectorType,
    member_type,
)
from difftest.ir.values import Value


class Alignment(NamedTuple):
    abi: int
    preferred: int


class PointerSpec(NamedTuple):
    bits: int
    alignment: Alignment
    index_bits: int


class StructLayout(NamedTuple):
    size: int
    align: int
    offsets: tuple[int, ...]

    def field_at(self, offset: int) -> int:
        """The last field that starts at or before `offset`."""
        return bisect_right(self.offsets, offset) - 1


def align_up(size: int, alignment: int) -> int:
    return -(-size // alignment) * alignment


def common_alignment(alignment: int, offset: int) -> int:
    """What is known of an address `offset` bytes past one with this alignment."""
    return min(alignment, offset & -offset) if offset else alignment


def _natural(size: int) -> Alignment:
    alignment = 1 << max(size - 1, 0).bit_length()
    return Alignment(alignment, alignment)


def _alignment(fields: Sequence[str]) -> Alignment:
    abi = max(int(fields[0]) // 8, 1)
    return Alignment(abi, max(int(fields[1]) // 8, 1) if len(fields) > 1 else abi)


class DataLayout:
    def __init__(self, text: str = "") -> None:
        self.text = text
        self.big_endian = False
        self.legal_widths: tuple[int, ...] = ()
        self.alloca_address_space = self.program_address_space = self.global_address_space = 0
        self.unstable_address_spaces: set[int] = set()
        """Where a pointer's bits may change unseen (`ni:` or `pu`)."""
        self.external_state_address_spaces: set[int] = set()
        """Where a pointer is more than its bits (`pe`)."""
        self._pointers = {0: PointerSpec(64, _natural(8), 64)}
        self._scalars = {
            "i": {8: _natural(1), 16: _natural(2), 32: _natural(4), 64: Alignment(4, 8)},
            "f": {},
            "v": {},
        }
        self._aggregate = Alignment(1, 8)
        self._structs: dict[StructType, StructLayout] = {}
        self._bits: dict[Type, int] = {}
        self._strides: dict[Type, int] = {}
        self._index_types: dict[Type, IntType] = {}
        self._alignments: dict[Type, Alignment] = {}
        for specification in text.split("-") if text else ():
            try:
                self._apply(specification)
            except (ValueError, IndexError):
                raise InputError(f"malformed data layout specification '{specification}'") from None

    def _apply(self, specification: str) -> None:
        kind, (head, *rest) = specification[0], specification[1:].split(":")
        if kind in "eE" and not head:
            self.big_endian = kind == "E"
        elif kind == "p":
            self._apply_pointer(head, rest)
        elif kind in self._scalars:
            self._scalars[kind][int(head)] = _alignment(rest)
        elif kind == "a":
            self._aggregate = _alignment(rest)
        elif kind == "n" and head == "i":
            self.unstable_address_spaces.update(map(int, rest))
        elif kind == "n":
            self.legal_widths += tuple(map(int, [head, *rest]))
        elif kind == "A":
            self.alloca_address_space = int(head)
        elif kind == "P":
            self.program_address_space = int(head)
        elif kind == "G":
            self.global_address_space = int(head)
        elif kind not in "SFms":
            raise ValueError

    def _apply_pointer(self, head: str, fields: list[str]) -> None:
        head = head.partition("(")[0]
        number = head.lstrip("ue")
        space, bits = int(number or 0), int(fields[0])
        index_bits = int(fields[3]) if len(fields) > 3 else bits
        if not 0 < index_bits <= bits < 1 << 24:
            raise ValueError
        self._pointers[space] = PointerSpec(bits, _alignment(fields[1:3]), index_bits)
        if "u" in head:
            self.unstable_address_spaces.add(space)
        if "e" in head:
            self.external_state_address_spaces.add(space)

    def pointer(self, address_space: int = 0) -> PointerSpec:
        return self._pointers.get(address_space) or self._pointers[0]

    def _pointer_of(self, type: Type) -> PointerSpec:
        scalar = type.scalar
        assert isinstance(scalar, PointerType)
        return self.pointer(scalar.address_space)

    def index_type(self, pointer_type: Type) -> IntType:
        """The integer in which a GEP on this pointer (or on each lane) computes its offset."""
        type = self._index_types.get(pointer_type)
        if type is None:
            type = self._index_types[pointer_type] = IntType(self._pointer_of(pointer_type).index_bits)
        return type

    def int_ptr_type(self, pointer_type: Type) -> Type:
        """The integer, or vector of them, as wide as the pointer."""
        return pointer_type.with_scalar(IntType(self._pointer_of(pointer_type).bits))

    def is_non_integral(self, type: Type) -> bool:
        """Whether this is a pointer, or a vector of them, that an integer cannot stand for."""
        scalar = type.scalar
        return isinstance(scalar, PointerType) and (
            scalar.address_space in self.unstable_address_spaces
            or scalar.address_space in self.external_state_address_spaces
        )

    def size_in_bits(self, type: Type) -> int:
        bits = self._bits.get(type)
        if bits is None:
            bits = self._bits[type] = self._measure(type)
        return bits

    def _measure(self, type: Type) -> int:
        match type:
            case IntType() | FloatType():
                return type.bits
            case PointerType():
                return self.pointer(type.address_space).bits
            case VectorType():
                return type.count * self.size_in_bits(type.element)
            case ArrayType():
                return type.count * self.alloc_size(type.element) * 8
            case StructType() if not type.opaque:
                return self.struct_layout(type).size * 8
            case TargetType():
                return self.size_in_bits(type.layout_type)
        if type is LABEL:
            return self.pointer().bits
        if type is X86_AMX:
            return 8192
        raise InputError(f"type {type} has no size")

    def store_size(self, type: Type) -> int:
        """The bytes that a store may write."""
        return (self._bits.get(type) or self.size_in_bits(type)) + 7 >> 3

    def alloc_size(self, type: Type) -> int:
        """The distance between neighbours in an array."""
        size = self._strides.get(type)
        if size is None:
            size = self._strides[type] = align_up(self.store_size(type), self.alignment(type).abi)
        return size

    def abi_align(self, type: Type) -> int:
        return self.alignment(type).abi

    def preferred_align(self, type: Type) -> int:
        return self.alignment(type).preferred

    def alignment(self, type: Type) -> Alignment:
        alignment = self._alignments.get(type)
        if alignment is None:
            alignment = self._alignments[type] = self._align(type)
        return alignment

    def _align(self, type: Type) -> Alignment:
        match type:
            case IntType():
                listed = self._scalars["i"]
                return listed[min((bits for bits in listed if bits >= type.bits), default=max(listed))]
            case PointerType():
                return self.pointer(type.address_space).alignment
            case ArrayType():
                return self.alignment(type.element)
            case StructType() if not type.opaque:
                own, floor = self.struct_layout(type).align, self._aggregate
                return Alignment(1 if type.packed else max(own, floor.abi), max(own, floor.preferred))
            case TargetType():
                return self.alignment(type.layout_type)
        if type is X86_AMX:
            return _natural(64)
        listed = self._scalars["v" if isinstance(type, VectorType) else "f"]
        return listed.get(self.size_in_bits(type)) or _natural(self.store_size(type))

    def struct_layout(self, type: StructType) -> StructLayout:
        layout = self._structs.get(type)
        if layout is None:
            size, align, offsets = 0, 1, []
            for field in type.fields:
                field_align = 1 if type.packed else self.abi_align(field)
                offsets.append(align_up(size, field_align))
                size = offsets[-1] + self.alloc_size(field)
                align = max(align, field_align)
            layout = self._structs[type] = StructLayout(align_up(size, align), align, tuple(offsets))
        return layout

    def member_offset(self, composite: Type, index: int) -> int:
        """Where a GEP finds a field, an element or a lane."""
        if isinstance(composite, StructType):
            return self.struct_layout(composite).offsets[index]
        if isinstance(composite, VectorType):
            return index * self.store_size(composite.element)
        return index * self.alloc_size(member_type(composite, 0))

    def gep_offset(self, source_type: Type, indices: Sequence[Value]) -> int | None:
        """A GEP's signed offset, not wrapped to the index width; None unless it is a fixed number."""
        offset = 0
        composite: Type | None = None
        for index in indices:
            number = index if isinstance(index, ConstantInt) else splat_value(index)
            if not isinstance(number, ConstantInt):
                return None
            member: Type = member_type(composite, number.value) if composite else source_type
            if number.value:
                if member.is_scalable:
                    return None
                steps = number.signed
                offset += (
                    self.member_offset(composite, steps) if composite else steps * self.alloc_size(member)
                )
            composite = member
        return offset


_MOST_MEASURED = 4096
_shared = lru_cache(maxsize=256)(DataLayout)


def layout_of(text: str) -> DataLayout:
    """Modules with one layout share what has been measured, until that holds on to too many types."""
    if len(_shared(text)._alignments) + len(_shared(text)._bits) > _MOST_MEASURED:
        _shared.cache_clear()
    return _shared(text)
