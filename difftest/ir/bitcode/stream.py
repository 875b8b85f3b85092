"""LLVM's bitstream container as a tree, and the serialiser that turns the tree into bytes.

A bitstream is to bitcode what XML is to SVG: it knows nothing of IR. It holds nested *blocks*, and a block
holds *records*, each a code and a list of numbers. An *abbreviation* is a layout that packs a record into
fewer bits. It is defined in the block that uses it, or once for all blocks of a kind in a BLOCKINFO block.

Here a record points at its abbreviation instead of numbering it, and is written in full when the
abbreviation is gone or no longer fits. So any edit of a tree still serialises to a well-formed stream.
"""

from __future__ import annotations

import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

MAGIC = b"BC\xc0\xde"
WRAPPER_MAGIC = b"\xde\xc0\x17\x0b"
WRAPPER_HEADER = struct.Struct("<4sIIII")  # magic, version, offset of the stream, its size, CPU type
CHAR6_ALPHABET = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._"
BLOCKINFO = 0
SET_BLOCK_ID = 1  # the BLOCKINFO record that says which kind of block the next abbreviations are for
END_BLOCK, ENTER_BLOCK, DEFINE_ABBREVIATION, UNABBREVIATED, FIRST_ABBREVIATION = range(5)
TOP_LEVEL_WIDTH = 2

_CHAR6_CODES = {character: code for code, character in enumerate(CHAR6_ALPHABET)}


class Encoding(IntEnum):
    LITERAL = 0  # takes no bits: the abbreviation holds the value
    FIXED = 1
    VBR = 2  # chunks whose top bit says that another follows
    ARRAY = 3  # all remaining numbers, each laid out as the next field says
    CHAR6 = 4
    BLOB = 5


class Field(NamedTuple):
    encoding: Encoding
    argument: int = 0  # the value of a literal, the width of a fixed or VBR field

    def holds(self, value: int) -> bool:
        if self.encoding is Encoding.LITERAL:
            return value == self.argument
        if self.encoding is Encoding.FIXED:
            return value >> self.argument == 0
        if self.encoding is Encoding.VBR:
            return value == 0 or self.argument > 1
        return self.encoding is Encoding.CHAR6 and value in _CHAR6_CODES


@dataclass(eq=False, slots=True)
class Abbreviation:
    """A record layout; the first field is for the record's code. Among a block's items, its definition."""

    fields: tuple[Field, ...]

    def layout(self, record: Record) -> list[Field] | None:
        """The field for the code and for each operand of `record`, or None if it does not fit."""
        fields, count = list(self.fields), len(record.operands) + 1
        ends_in_blob = bool(fields) and fields[-1].encoding is Encoding.BLOB
        if ends_in_blob != (record.blob is not None):
            return None
        if ends_in_blob:
            fields.pop()
        elif self.array_start is not None:
            fields[-2:] = [fields[-1]] * (count - self.array_start)
        if len(fields) == count and all(map(Field.holds, fields, (record.code, *record.operands))):
            return fields
        return None

    @property
    def array_start(self) -> int | None:
        """How many fields precede the array, if there is one."""
        has_array = len(self.fields) > 2 and self.fields[-2].encoding is Encoding.ARRAY
        return len(self.fields) - 2 if has_array else None


@dataclass(eq=False, slots=True)
class Record:
    code: int
    operands: list[int] = field(default_factory=list)  # each in [0, 2**64)
    blob: bytes | None = None
    abbreviation: Abbreviation | None = None


@dataclass(eq=False, slots=True)
class Block:
    id: int
    items: list[Item] = field(default_factory=list)
    width: int = 2  # bits that say what the next item is; widened when the abbreviations need more

    def add(self, code: int, *operands: int) -> Record:
        record = Record(code, list(operands))
        self.items.append(record)
        return record

    def records(self) -> list[Record]:
        return [item for item in self.items if isinstance(item, Record)]

    def blocks(self) -> list[Block]:
        return [item for item in self.items if isinstance(item, Block)]


Item = Block | Record | Abbreviation


@dataclass(slots=True)
class Wrapper:
    """The header that Apple's tools put before a stream, and the bytes on either side of the stream."""

    version: int = 0
    cpu_type: int = 0
    gap: bytes = b""
    trailer: bytes = b""


@dataclass(slots=True)
class Stream:
    blocks: list[Block]
    wrapper: Wrapper | None = None

    def walk(self) -> Iterator[Block]:
        """Every block, outer before inner, in file order."""
        pending = self.blocks[::-1]
        while pending:
            block = pending.pop()
            yield block
            pending += block.blocks()[::-1]


class BitWriter:
    """Appends numbers to a string of bits, least significant bit first."""

    def __init__(self) -> None:
        self.data = bytearray()
        self._pending = 0
        self._pending_bits = 0

    @property
    def position(self) -> int:
        return len(self.data) * 8 + self._pending_bits

    def fixed(self, value: int, width: int) -> None:
        self._pending |= value << self._pending_bits
        self._pending_bits += width
        if self._pending_bits >= 256:
            self.data += (self._pending & (1 << 256) - 1).to_bytes(32, "little")
            self._pending >>= 256
            self._pending_bits -= 256

    def vbr(self, value: int, width: int) -> None:
        more = 1 << width - 1
        while value >= more:
            self.fixed(value & more - 1 | more, width)
            value >>= width - 1
        self.fixed(value, width)

    def align(self) -> None:
        """Pad to a whole 32-bit word, after which `data` holds everything."""
        self.data += self._pending.to_bytes((self._pending_bits + 31) // 32 * 4, "little")
        self._pending = self._pending_bits = 0


class _Serialiser(BitWriter):
    def __init__(self, positions: dict[Block, int]) -> None:
        super().__init__()
        self._positions = positions
        self._shared: dict[int, list[Abbreviation]] = {}

    def block(self, block: Block, outer_width: int) -> None:
        defined = list(self._shared.get(block.id, ()))
        width = _width_needed(block, len(defined))
        self._positions[block] = self.position
        self.fixed(ENTER_BLOCK, outer_width)
        self.vbr(block.id, 8)
        self.vbr(width, 4)
        self.align()
        self.data += bytes(4)
        start = len(self.data)
        if block.id == BLOCKINFO:
            self._block_info(block, width)
        else:
            self._items(block, width, defined)
        self.fixed(END_BLOCK, width)
        self.align()
        struct.pack_into("<I", self.data, start - 4, (len(self.data) - start) // 4)

    def _block_info(self, block: Block, width: int) -> None:
        self._shared = {}  # a later BLOCKINFO block replaces an earlier one
        described: list[Abbreviation] = []
        for item in block.items:
            if isinstance(item, Abbreviation):
                described.append(item)
                self._define(item, width)
            elif isinstance(item, Record):
                if item.code == SET_BLOCK_ID and item.operands:
                    described = self._shared.setdefault(item.operands[0], [])
                self._unabbreviated(item, width)
            else:
                self.block(item, width)

    def _items(self, block: Block, width: int, inherited: list[Abbreviation]) -> None:
        ids = {abbreviation: id for id, abbreviation in enumerate(inherited, FIRST_ABBREVIATION)}
        next_id = FIRST_ABBREVIATION + len(inherited)
        for item in block.items:
            if isinstance(item, Block):
                self.block(item, width)
            elif isinstance(item, Abbreviation):
                ids[item], next_id = next_id, next_id + 1
                self._define(item, width)
            else:
                abbreviation = item.abbreviation
                if abbreviation and abbreviation in ids and (fields := abbreviation.layout(item)):
                    self.fixed(ids[abbreviation], width)
                    self._abbreviated(item, fields, abbreviation.array_start)
                else:
                    self._unabbreviated(item, width)

    def _define(self, abbreviation: Abbreviation, width: int) -> None:
        self.fixed(DEFINE_ABBREVIATION, width)
        self.vbr(len(abbreviation.fields), 5)
        for encoding, argument in abbreviation.fields:
            if encoding is Encoding.LITERAL:
                self.fixed(1, 1)
                self.vbr(argument, 8)
            else:
                self.fixed(encoding << 1, 4)
                if encoding in (Encoding.FIXED, Encoding.VBR):
                    self.vbr(argument, 5)

    def _unabbreviated(self, record: Record, width: int) -> None:
        # Only an abbreviation can describe a blob; without one its bytes become operands.
        operands = [*record.operands, *record.blob] if record.blob else record.operands
        self.fixed(UNABBREVIATED, width)
        for value in (record.code, len(operands), *operands):
            self.vbr(value, 6)

    def _abbreviated(self, record: Record, fields: list[Field], array_start: int | None) -> None:
        values = [record.code, *record.operands]
        if array_start is not None:
            values.insert(array_start, len(values) - array_start)
            fields.insert(array_start, Field(Encoding.VBR, 6))
        for (encoding, argument), value in zip(fields, values, strict=True):
            if encoding is Encoding.FIXED:
                self.fixed(value, argument)
            elif encoding is Encoding.VBR and argument > 1:
                self.vbr(value, argument)
            elif encoding is Encoding.VBR:
                self.fixed(0, argument)
            elif encoding is Encoding.CHAR6:
                self.fixed(_CHAR6_CODES[value], 6)
        if record.blob is not None:
            self.vbr(len(record.blob), 6)
            self.align()
            self.data += record.blob + bytes(-len(record.blob) % 4)


def _width_needed(block: Block, inherited: int) -> int:
    own = 0 if block.id == BLOCKINFO else sum(isinstance(item, Abbreviation) for item in block.items)
    return max(block.width, (UNABBREVIATED + inherited + own).bit_length())


def serialise(stream: Stream, positions: dict[Block, int] | None = None) -> bytes:
    """The bytes of `stream`. `positions` receives the bit, from the magic number, where each block starts."""
    writer = _Serialiser({} if positions is None else positions)
    writer.data += MAGIC
    for block in stream.blocks:
        writer.block(block, TOP_LEVEL_WIDTH)
    data, wrapper = bytes(writer.data), stream.wrapper
    if wrapper is None:
        return data
    offset = WRAPPER_HEADER.size + len(wrapper.gap)
    header = WRAPPER_HEADER.pack(WRAPPER_MAGIC, wrapper.version, offset, len(data), wrapper.cpu_type)
    return header + wrapper.gap + data + wrapper.trailer
