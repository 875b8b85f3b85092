"""The bitstream layer: bits in, blocks and records out. It knows nothing of IR.

Each entry of a block starts with a small number that says what follows: the block's end, a nested
block, the definition of an abbreviation, or a record. A record is written either in full, as
variable-width (VBR) numbers in 6-bit chunks, or packed as an abbreviation lays out.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import TypeVar

from difftest.ir.bitcode.codes import BlockId, BlockInfoCode
from difftest.ir.bitcode.stream import (
    END_BLOCK,
    ENTER_BLOCK,
    FIRST_ABBREVIATION,
    TOP_LEVEL_WIDTH,
    UNABBREVIATED,
    Abbreviation,
    Encoding,
    Field,
)
from difftest.models.bitcode.bits import CHAR6, TOO_LONG, TRUNCATED, Bits, Table, low_bits, tables_of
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

_BLOCK_NAMES = {int(block): block.name for block in BlockId}
# Plain integers are quicker to look up and to compare.
_LITERAL, _FIXED, _VBR, _ARRAY, _CHAR6, _BLOB = map(int, Encoding)
_BLOCKINFO = int(BlockId.BLOCKINFO)

T = TypeVar("T")
Entry = tuple[int, list[int]]


class Layout:
    """An abbreviation, split for quick reading: its code if that is a literal, narrow fields, the rest."""

    __slots__ = ("abbreviation", "code", "free_work", "narrow", "rest")

    def __init__(self, fields: tuple[Field, ...]) -> None:
        self.abbreviation = Abbreviation(fields)
        literals = sum(field.encoding == _LITERAL for field in fields)
        self.free_work = literals if literals > 8 else 0
        self.code = None
        if fields[0].encoding == _LITERAL:
            self.code, fields = fields[0].argument & MASK32, fields[1:]
        self.narrow: list[tuple[Table, int, tuple[Table, ...]]] = []
        for field in fields[:32]:
            tables = ((field.argument,) * 256, 0, ()) if field.encoding == _LITERAL else tables_of(field)
            if tables is None:
                break
            self.narrow.append(tables)
        self.rest = fields[len(self.narrow) :]


@lru_cache(maxsize=256)  # Every function defines the same few.
def _layout(fields: tuple[tuple[int, int], ...]) -> Layout:
    return Layout(tuple(Field(Encoding(encoding), argument) for encoding, argument in fields))


class Cursor(Bits):
    """A place in a bitstream."""

    def __init__(self, data: bytes, start: int = 0) -> None:
        super().__init__(data)
        self.start = start  # bytes of the file that precede `data`
        self.entry_position = 0
        self.path: list[int] = []
        self.blob: bytes | None = None  # set by a record that has one; its operands end with the bytes too
        self.layout: Layout | None = None  # of the last record or definition
        self.width = TOP_LEVEL_WIDTH  # of the block last entered
        self.shared: dict[int, list[Layout]] = {}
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

    def jump(self, position: int) -> None:
        require(0 <= position <= self.end, "an offset points outside the file")
        self.position = position

    def skip_block(self) -> None:
        self.vbr(4)
        self.position += -self.position % 32
        words = self.fixed(32)
        require(self.position < self.end, TRUNCATED)
        require(self.position + 32 * words <= self.end, "a block is longer than the file")
        self.position += 32 * words

    def records(self, block: int) -> Iterator[Entry]:
        """Enter a block and read its records, skipping any nested block."""
        return self.entries(block, nested=False)

    def entries(self, block: int, *, nested: bool = True, definitions: bool = False) -> Iterator[Entry]:
        """Enter a block and read its records and the starts of its nested blocks."""
        width = self._enter(block)
        layouts = [*self.shared.get(block, ())] if block != _BLOCKINFO else []
        if len(layouts) > 15:
            self.spend(len(layouts) >> 4)
        windows, end, kinds = self.windows, self.end, low_bits(width)
        while True:
            self.entry_position = position = self.position
            kind = kinds[windows[position]] if width <= 8 else self.fixed(width)
            position += width
            if position > end:
                raise Malformed(TRUNCATED)
            if kind >= FIRST_ABBREVIATION:
                try:
                    self.layout = layout = layouts[kind - FIRST_ABBREVIATION]
                except IndexError:
                    raise Malformed("undefined abbreviation") from None
                yield self._abbreviated(layout, position)
                continue
            self.position = position
            if kind == UNABBREVIATED:
                self.layout = None
                yield self.vbr6(), self.vbr6_run(self.vbr6())
            elif kind == END_BLOCK:
                self.position += -position % 32
                self.path.pop()
                return
            elif kind == ENTER_BLOCK:
                id = self.vbr(8)
                if nested:
                    yield NESTED, [id]
                else:
                    self.skip_block()
            else:
                self.layout = self._definition()
                if block != _BLOCKINFO:
                    layouts.append(self.layout)
                if definitions:
                    yield DEFINITION, []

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
        if len(self.path) > MAX_NESTING:
            raise Malformed(f"blocks are nested over {MAX_NESTING} deep")
        self.width = self.vbr(4)
        require(0 < self.width <= MAX_FIELD_WIDTH, "bad abbreviation id width")
        self.position += -self.position % 32 + 32  # past the length, which only matters when skipping
        require(self.position <= self.end, TRUNCATED)
        return self.width

    def _definition(self) -> Layout:
        fields = []
        for _ in range(self.vbr(5)):
            if self.fixed(1):
                fields.append((_LITERAL, self.vbr(8, 64)))
                continue
            encoding, width = self.fixed(3), 0
            require(_FIXED <= encoding <= _BLOB, "unknown field encoding")
            if encoding in (_FIXED, _VBR):
                width = self.vbr(5, 64)
                if width > MAX_FIELD_WIDTH:
                    raise Malformed(f"a field is over {MAX_FIELD_WIDTH} bits wide")
                encoding = encoding if width else _LITERAL
            fields.append((encoding, width))
        require(fields, "an abbreviation has no fields")
        return _layout(tuple(fields))

    def _abbreviated(self, layout: Layout, position: int) -> Entry:
        windows, values = self.windows, []
        for meanings, width, places in layout.narrow:
            window = windows[position]
            value = meanings[window]
            if value < 0:
                if width > 8:
                    value = window + places[0][windows[position + 8]]
                else:
                    value = 0
                    for worth in places:
                        value += worth[window]
                        if meanings[window] >= 0:
                            break
                        position += width
                        window = windows[position]
                    else:
                        raise Malformed(TOO_LONG)
            position += width
            values.append(value)
        if position > self.end:
            raise Malformed(TRUNCATED)
        self.position = position
        if layout.free_work:
            self.spend(layout.free_work)
        if layout.rest:
            self._rest(layout, values)
        return (values.pop(0) & MASK32 if layout.code is None else layout.code), values

    def _rest(self, layout: Layout, values: list[int]) -> None:
        remaining = len(layout.rest)
        for encoding, argument in layout.rest:
            remaining -= 1
            has_code = layout.code is not None or values
            if encoding == _ARRAY:
                require(has_code and remaining == 1, "an array is misplaced in its abbreviation")
                values += self._array(layout.rest[-1], self.vbr6())
                return
            if encoding == _BLOB:
                require(has_code, "an abbreviation starts with a blob")
                values += self._blob()
            elif encoding == _LITERAL:
                values.append(argument)
            elif encoding == _VBR:
                values.append(self.vbr(argument, 64))
            else:
                values.append(self.fixed(argument) if encoding == _FIXED else CHAR6[self.fixed(6)])

    def _array(self, element: Field, count: int) -> Iterable[int]:
        encoding, width = element
        if encoding == _VBR:
            return self.vbr6_run(count) if width == 6 else [self.vbr(width, 64) for _ in range(count)]
        require(encoding in (_FIXED, _CHAR6), "bad encoding of array elements")
        start, width = self.position, width or 6
        require(start + width * count <= self.end, TRUNCATED)
        if width > 8:
            return [self.fixed(width) for _ in range(count)]
        self.position += width * count
        meanings = CHAR6 if encoding == _CHAR6 else low_bits(width)
        return self.windows[start : self.position : width].translate(meanings)

    def _blob(self) -> bytes:
        size = self.vbr(6)
        first = (self.position + 31) // 32 * 4
        self.position = (first + size + -size % 4) * 8
        require(self.position <= self.end, "a blob is longer than the file")
        self.blob = self.data[first : first + size]
        return self.blob


def by_number(table: dict[int, T]) -> dict[int, T]:
    """The table with plain integers for keys, which a record's code finds sooner than an enum's members."""
    return {int(code): entry for code, entry in table.items()}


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
