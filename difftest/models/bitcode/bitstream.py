"""The bitstream layer: bits in, blocks and records out. It knows nothing of IR.

Each entry of a block starts with a small number that says what follows: the block's end, a nested
block, the definition of an abbreviation, or a record. A record is written either in full, as
variable-width (VBR) numbers in 6-bit chunks, or packed as an abbreviation lays out.

Nearly all reading time is spent here, so the loops avoid a call for each number. The file is also kept
cut into 6-bit chunks, once for each of the six alignments, which makes a run of chunks a plain slice.
"""

import binascii
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

from difftest.ir.bitcode.codes import BlockId, BlockInfoCode
from difftest.ir.bitcode.stream import (
    CHAR6_ALPHABET,
    DEFINE_ABBREVIATION,
    END_BLOCK,
    ENTER_BLOCK,
    FIRST_ABBREVIATION,
    TOP_LEVEL_WIDTH,
    UNABBREVIATED,
    Abbreviation,
    Encoding,
    Field,
)
from difftest.models.bitcode.errors import BitcodeError, Malformed, require

# Pseudo record codes. The only operand of NESTED is the id of a block, which the caller enters or skips.
NESTED = -1
DEFINITION = -2

MASK32 = (1 << 32) - 1
MASK64 = (1 << 64) - 1
MAX_FIELD_WIDTH = 32
MAX_NESTING = 64
# Literal fields and shared abbreviations cost no bits, so a small file could ask for endless work.
FREE_WORK_PER_BYTE = 64

_TRUNCATED = "the file ends too soon"
_TOO_LONG = "a variable-width number is too long"
_LONGEST_VBR6 = 13  # chunks
_BASE64 = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
_FROM_BASE64 = bytes.maketrans(_BASE64, bytes(range(64)))
_FROM_CHAR6 = bytes.maketrans(bytes(range(64)), CHAR6_ALPHABET)
_BLOCK_NAMES = {int(block): block.name for block in BlockId}
_LITERAL, _FIXED, _VBR, _ARRAY, _CHAR6, _ = map(int, Encoding)  # plain integers compare faster

Entry = tuple[int, list[int]]


def _six_bit_chunks(data: bytes) -> list[bytes]:
    """Item `n % 6`, at index `n // 6`, is the six bits that start at bit `n`."""
    number, size = int.from_bytes(data, "little"), len(data) + -len(data) % 3
    encoded = (binascii.b2a_base64((number >> shift).to_bytes(size), newline=False) for shift in range(6))
    return [text.translate(_FROM_BASE64)[::-1] for text in encoded]


class Layout:
    """An abbreviation, split for quick reading into leading scalars and the rest."""

    __slots__ = ("abbreviation", "literals", "rest", "scalars", "window")

    def __init__(self, fields: tuple[Field, ...]) -> None:
        self.abbreviation = Abbreviation(fields)
        self.scalars: list[tuple[int, int, int]] = []  # encoding, width or value, mask
        self.literals = sum(field.encoding is Encoding.LITERAL for field in fields)
        bits = 7
        for encoding, argument in fields[:32]:
            if encoding in (Encoding.ARRAY, Encoding.BLOB) or (encoding, argument) == (Encoding.VBR, 1):
                break
            width = {Encoding.LITERAL: 0, Encoding.CHAR6: 6}.get(encoding, argument)
            self.scalars.append((int(encoding), width or argument, (1 << width) - 1))
            bits += -(-64 // (width - 1)) * width if encoding is Encoding.VBR else width
        self.window = bits // 8 + 1  # bytes that surely hold the scalars
        self.rest = fields[len(self.scalars) :]


_layout = lru_cache(maxsize=256)(Layout)  # Every function defines the same few.


class Cursor:
    """A place in a bitstream."""

    def __init__(self, data: bytes, start: int = 0) -> None:
        self.data = data
        self.start = start  # bytes of the file that precede `data`
        self.end = len(data) * 8
        self.position = 0
        self.entry_position = 0
        self.path: list[int] = []
        self.blob: bytes | None = None  # set by a record that has one; its operands end with the bytes too
        self.layout: Layout | None = None  # of the last record or definition
        self.width = TOP_LEVEL_WIDTH  # of the block last entered
        self.shared: dict[int, list[Layout]] = {}
        self._chunks = _six_bit_chunks(data)
        self._free_work = FREE_WORK_PER_BYTE * len(data) + (1 << 21)

    @contextmanager
    def locating(self) -> Iterator[None]:
        """Turn a refusal into a `BitcodeError` that says where the cursor stood.

        Records are indexed without a look at their length, so a missing operand arrives as IndexError.
        """
        try:
            yield
        except (Malformed, IndexError) as error:
            reason = str(error) if isinstance(error, Malformed) else "missing operand or id out of range"
            block = "/".join(_BLOCK_NAMES.get(block) or str(block) for block in self.path)
            raise BitcodeError(reason, self.start * 8 + self.entry_position, block) from error

    @contextmanager
    def revisiting(self, block: int) -> Iterator[None]:
        """For a second pass over a block's records: errors are placed in that block."""
        self.path.append(block)
        yield
        self.path.pop()

    def spend(self, work: int) -> None:
        """Account for work that took no room in the file."""
        self._free_work -= work
        if self._free_work < 0:
            raise Malformed(f"the file expands to over {FREE_WORK_PER_BYTE} items for each of its bytes")

    def fixed(self, width: int) -> int:
        position = self.position
        self.position = end = position + width
        if end > self.end:
            raise Malformed(_TRUNCATED)
        bits = int.from_bytes(self.data[position >> 3 : (end >> 3) + 1], "little")
        return bits >> (position & 7) & (1 << width) - 1

    def vbr(self, width: int, limit: int = 32) -> int:
        more = 1 << width - 1
        value = shift = 0
        while (chunk := self.fixed(width)) >= more:
            value |= chunk - more << shift
            shift += width - 1
            if shift >= limit:
                raise Malformed(_TOO_LONG)
        return (value | chunk << shift) & (1 << limit) - 1

    def vbr6_run(self, count: int) -> list[int]:
        values: list[int] = []
        if not count:
            return values
        index, alignment = divmod(self.position, 6)
        value = shift = 0
        used = missing = count
        for chunk in self._chunks[alignment][index : index + _LONGEST_VBR6 * count]:
            if chunk > 31:
                value |= chunk - 32 << shift
                shift += 5
                if shift > 63:
                    raise Malformed(_TOO_LONG)
                continue
            if shift:
                values.append((value | chunk << shift) & MASK64)
                used += shift // 5
                value = shift = 0
            else:
                values.append(chunk)
            missing -= 1
            if not missing:
                break
        self.position += 6 * used
        if missing or self.position > self.end:
            raise Malformed(_TRUNCATED)
        return values

    def jump(self, position: int) -> None:
        require(0 <= position <= self.end, "an offset points outside the file")
        self.position = position

    def skip_block(self) -> None:
        self.vbr(4)
        self.position += -self.position % 32
        words = self.fixed(32)
        require(self.position < self.end, _TRUNCATED)
        require(self.position + 32 * words <= self.end, "a block is longer than the file")
        self.position += 32 * words

    def records(self, block: int) -> Iterator[Entry]:
        """Enter a block and read its records, skipping any nested block."""
        for entry in self.entries(block):
            if entry[0] == NESTED:
                self.skip_block()
            else:
                yield entry

    def entries(self, block: int, *, definitions: bool = False) -> Iterator[Entry]:
        """Enter a block and read its records and the starts of its nested blocks."""
        width = self._enter(block)
        layouts = list(self.shared.get(block, ())) if block != BlockId.BLOCKINFO else []
        self.spend(len(layouts) >> 4)
        mask = (1 << width) - 1
        data, chunks, end = self.data, self._chunks, self.end
        while True:
            self.entry_position = position = self.position
            self.position = after = position + width
            if after > end:
                raise Malformed(_TRUNCATED)
            if width <= 6:
                kind = chunks[position % 6][position // 6] & mask
            else:
                kind = int.from_bytes(data[position >> 3 : (after >> 3) + 1], "little") >> position % 8 & mask
            if kind == UNABBREVIATED:
                self.layout = None
                code, count = self.vbr6_run(2)
                yield code & MASK32, self.vbr6_run(count & MASK32)
            elif kind >= FIRST_ABBREVIATION:
                if kind - FIRST_ABBREVIATION >= len(layouts):
                    raise Malformed("undefined abbreviation")
                self.layout = layout = layouts[kind - FIRST_ABBREVIATION]
                values = self._abbreviated(layout)
                yield values.pop(0) & MASK32, values
            elif kind == ENTER_BLOCK:
                yield NESTED, [self.vbr(8)]
            elif kind == DEFINE_ABBREVIATION:
                self.layout = self._definition()
                if block != BlockId.BLOCKINFO:
                    layouts.append(self.layout)
                if definitions:
                    yield DEFINITION, []
            elif kind == END_BLOCK:
                self.position += -self.position % 32
                self.path.pop()
                return

    def blockinfo(self) -> Iterator[Entry]:
        """Read a BLOCKINFO block, whose abbreviations then replace the shared ones."""
        shared: dict[int, list[Layout]] = {}
        described = None
        for code, operands in self.entries(BlockId.BLOCKINFO, definitions=True):
            if code == NESTED:
                self.skip_block()
                continue
            if code == BlockInfoCode.SET_BLOCK_ID:
                described = shared.setdefault(operands[0] & MASK32, [])
            elif code in (DEFINITION, BlockInfoCode.BLOCK_NAME, BlockInfoCode.RECORD_NAME):
                if described is None:
                    raise Malformed("BLOCKINFO has not said which block it describes")
                if code == DEFINITION and self.layout:
                    described.append(self.layout)
            yield code, operands
        self.shared = shared

    def _enter(self, block: int) -> int:
        self.path.append(block)
        require(len(self.path) <= MAX_NESTING, f"blocks are nested over {MAX_NESTING} deep")
        self.width = self.vbr(4)
        require(0 < self.width <= MAX_FIELD_WIDTH, "bad abbreviation id width")
        self.position += -self.position % 32
        self.fixed(32)  # the length, which only matters when skipping
        return self.width

    def _definition(self) -> Layout:
        fields = []
        for _ in range(self.vbr(5)):
            if self.fixed(1):
                fields.append(Field(Encoding.LITERAL, self.vbr(8, 64)))
                continue
            number = self.fixed(3)
            require(Encoding.FIXED <= number <= Encoding.BLOB, "unknown field encoding")
            if number in (Encoding.FIXED, Encoding.VBR):
                width = self.vbr(5, 64)
                require(width <= MAX_FIELD_WIDTH, f"a field is over {MAX_FIELD_WIDTH} bits wide")
                fields.append(Field(Encoding(number) if width else Encoding.LITERAL, width))
            else:
                fields.append(Field(Encoding(number)))
        require(fields, "an abbreviation has no fields")
        return _layout(tuple(fields))

    def _abbreviated(self, layout: Layout) -> list[int]:
        """The code and the operands of a record."""
        position = self.position
        first = position >> 3
        bits = int.from_bytes(self.data[first : first + layout.window], "little") >> (position & 7)
        values = []
        for encoding, width, mask in layout.scalars:
            if encoding == _LITERAL:
                values.append(width)
                continue
            value = bits & mask
            bits >>= width
            position += width
            if encoding == _VBR:
                low = mask >> 1
                if value > low:
                    chunk, value, shift = value, value & low, 0
                    while chunk > low:
                        shift += width - 1
                        if shift > 63:
                            raise Malformed(_TOO_LONG)
                        chunk = bits & mask
                        bits >>= width
                        position += width
                        value |= (chunk & low) << shift
                    value &= MASK64
            elif encoding == _CHAR6:
                value = CHAR6_ALPHABET[value]
            values.append(value)
        if position > self.end:
            raise Malformed(_TRUNCATED)
        self.position = position
        if layout.literals > 8:
            self.spend(layout.literals)
        if layout.rest:
            self._rest(layout.rest, values)
        return values

    def _rest(self, fields: tuple[Field, ...], values: list[int]) -> None:
        for index, field in enumerate(fields):
            if field.encoding == _ARRAY:
                require(values and index + 2 == len(fields), "an array is misplaced in its abbreviation")
                values += self._array(fields[-1], self.vbr6_run(1)[0] & MASK32)
                return
            if field.encoding is Encoding.BLOB:
                require(values, "an abbreviation starts with a blob")
                values += self._blob()
            elif field.encoding is Encoding.LITERAL:
                values.append(field.argument)
            else:
                values += self._array(field, 1)

    def _array(self, element: Field, count: int) -> list[int]:
        encoding, width = element
        if encoding == _VBR:
            return self.vbr6_run(count) if width == 6 else [self.vbr(width, 64) for _ in range(count)]
        require(encoding in (_FIXED, _CHAR6), "bad encoding of array elements")
        width = width or 6
        require(self.position + width * count <= self.end, _TRUNCATED)
        if width == 6:
            index, alignment = divmod(self.position, 6)
            self.position += 6 * count
            chunks = self._chunks[alignment][index : index + count]
            return list(chunks.translate(_FROM_CHAR6) if encoding == _CHAR6 else chunks)
        if width == 8:
            return list(self.fixed(8 * count).to_bytes(count, "little"))
        values: list[int] = []
        mask = (1 << width) - 1
        for done in range(0, count, 64):
            size = min(64, count - done) * width
            bits = self.fixed(size)
            values += [bits >> shift & mask for shift in range(0, size, width)]
        return values

    def _blob(self) -> bytes:
        size = self.vbr(6)
        first = (self.position + 31) // 32 * 4
        self.position = (first + size + -size % 4) * 8
        require(self.position <= self.end, "a blob is longer than the file")
        self.blob = self.data[first : first + size]
        return self.blob


def signed(number: int) -> int:
    """Undo the rotation that keeps small negative numbers short: the sign is in the lowest bit."""
    if not number & 1:
        return number >> 1
    return -(number >> 1) if number != 1 else -1 << 63


def wide(words: list[int]) -> int:
    """An unsigned number from its rotated 64-bit words, the lowest first."""
    return int.from_bytes(b"".join((signed(word) & MASK64).to_bytes(8, "little") for word in words), "little")


def octets(operands: list[int]) -> bytes:
    """The string that a record spells, one character an operand."""
    try:
        return bytes(operands)
    except ValueError:
        return bytes(operand & 0xFF for operand in operands)
