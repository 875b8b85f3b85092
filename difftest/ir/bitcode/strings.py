"""The record that holds many metadata strings at once.

Its operands are the number of strings and the offset of their characters in its blob. Before the characters
come the lengths, as a small bitstream of six-bit VBR numbers.
"""

from __future__ import annotations

from difftest.ir.bitcode.codes import MetadataCode
from difftest.ir.bitcode.stream import BitWriter, Record


def pack_strings(strings: list[bytes]) -> Record:
    lengths = BitWriter()
    for string in strings:
        lengths.vbr(len(string), 6)
    lengths.align()
    blob = bytes(lengths.data) + b"".join(strings)
    return Record(MetadataCode.STRINGS, [len(strings), len(lengths.data)], blob)


def unpack_strings(record: Record) -> list[bytes]:
    """The strings of a record that `pack_strings` could have made; none for any other."""
    if len(record.operands) != 2 or record.blob is None:
        return []
    (count, start), blob = record.operands, record.blob
    strings: list[bytes] = []
    length = shift = 0
    for bit in range(0, min(start, len(blob)) * 8 - 5, 6):
        chunk = int.from_bytes(blob[bit // 8 : bit // 8 + 2], "little") >> bit % 8
        length |= (chunk & 31) << shift
        shift += 5
        if not chunk & 32 and len(strings) < count:
            strings.append(blob[start : start + length])
            start, length, shift = start + length, 0, 0
    packed = pack_strings(strings)
    return strings if (packed.operands, packed.blob) == (record.operands, blob) else []
