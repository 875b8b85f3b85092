"""Numbers from bits: of a fixed width, or in variable-width (VBR) chunks whose top bit says that more follow.

Python is slow at shifting and masking, and quick at indexing. So the file is kept once more with a byte for
each *bit*, the window of eight bits that starts there, and tables say what a window means to a field.
"""

from functools import cache

from difftest.ir.bitcode.stream import CHAR6_ALPHABET, Encoding, Field
from difftest.models.bitcode.errors import Malformed

TRUNCATED = "the file ends too soon"
TOO_LONG = "a variable-width number is too long"
GOES_ON = -1
"""In a table of meanings: the field does not end within this window."""
PADDING = 1024
"""Windows of zeros after the last, so that a record can be read first and its end checked afterwards."""

_STRETCH = 1 << 14  # bytes whose windows fit in a processor's cache

Table = tuple[int, ...]
"""Indexed by a window."""


def windows_of(data: bytes) -> bytes:
    stretches = []
    for start in range(0, len(data), _STRETCH):
        size = min(_STRETCH, len(data) - start)
        number, windows = int.from_bytes(data[start : start + size + 1], "little"), bytearray(8 * size)
        for shift in range(8):
            windows[shift::8] = (number >> shift).to_bytes(size + 1, "little")[:size]
        stretches.append(windows)
    return b"".join([*stretches, bytes(PADDING)])


@cache
def low_bits(width: int) -> bytes:
    return bytes(window & (1 << width) - 1 for window in range(256))


CHAR6 = bytes(CHAR6_ALPHABET[number] for number in low_bits(6))


@cache
def tables_of(field: Field) -> tuple[Table, int, tuple[Table, ...]] | None:
    """What a field's first window means, its width, and what each window adds if it goes on.

    None for a field that is too wide to be read by tables.
    """
    encoding, width = field
    if encoding is Encoding.CHAR6:
        return tuple(CHAR6), 6, ()
    if encoding is Encoding.FIXED and width <= 8:
        return tuple(low_bits(width)), width, ()
    if encoding is Encoding.FIXED and width <= 16:
        return (GOES_ON,) * 256, width, (tuple(high << 8 for high in low_bits(width - 8)),)
    if encoding is Encoding.VBR and 1 < width <= 8:
        meanings = tuple(GOES_ON if chunk >> width - 1 else chunk for chunk in low_bits(width))
        return meanings, width, _places(width)
    return None


def _places(width: int) -> tuple[Table, ...]:
    """What the first chunk of a 64-bit number is worth, what the second, and so on."""
    digits = low_bits(width - 1)
    return tuple(tuple((digit << shift) % 2**64 for digit in digits) for shift in range(0, 64, width - 1))


_CHUNKS, _PLACES = tuple(low_bits(6)), _places(6)


class Bits:
    """A place among bits."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.windows = windows_of(data)
        self.position = 0
        self.end = len(data) * 8

    def fixed(self, width: int) -> int:
        position = self.position
        self.position = end = position + width
        if end > self.end:
            raise Malformed(TRUNCATED)
        if width <= 8:
            return self.windows[position] & (1 << width) - 1
        return int.from_bytes(self.windows[position:end:8], "little") & (1 << width) - 1

    def vbr(self, width: int, limit: int = 32) -> int:
        more, chunk = 1 << width - 1, self.fixed(width)
        if chunk < more:
            return chunk
        value = shift = 0
        while chunk >= more:
            value |= chunk - more << shift
            shift += width - 1
            if shift >= limit:
                raise Malformed(TOO_LONG)
            chunk = self.fixed(width)
        return (value | chunk << shift) & (1 << limit) - 1

    def vbr6(self) -> int:
        """A code or a count, of which 32 bits are kept."""
        position = self.position + 6
        value = _CHUNKS[self.windows[self.position]]
        if value > 31:
            second = _CHUNKS[self.windows[position]]
            if second > 31:
                return self.vbr6_run(1)[0] % 2**32
            value += 32 * second - 32
            position += 6
        if position > self.end:
            raise Malformed(TRUNCATED)
        self.position = position
        return value

    def vbr6_run(self, count: int) -> list[int]:
        values: list[int] = []
        value = place = 0
        while count:
            # Few numbers take over three chunks. If these do, there is another round.
            start, used = self.position, 0
            for window in self.windows[start : start + 18 * count + 12 : 6]:
                chunk = _CHUNKS[window]
                used += 1
                if chunk > 31:
                    value += _PLACES[place][chunk]
                    place += 1
                    if place > 12:
                        raise Malformed(TOO_LONG)
                    continue
                if place:
                    values.append(value + _PLACES[place][chunk])
                    value = place = 0
                else:
                    values.append(chunk)
                count -= 1
                if not count:
                    break
            self.position = start + 6 * used
            if self.position > self.end:
                raise Malformed(TRUNCATED)
        return values
