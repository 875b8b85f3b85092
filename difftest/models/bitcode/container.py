"""The outside of a bitcode file: the wrapper header, the magic number and the top-level blocks.

At the top level stand an identification block that names the producer, the module, a string table with
the names of the module's globals, and a symbol table that only linkers use.
"""

from collections.abc import Iterator
from typing import NamedTuple

from difftest.ir.bitcode.codes import STRTAB_BLOB, BlockId, IdentificationCode
from difftest.ir.bitcode.stream import (
    ENTER_BLOCK,
    MAGIC,
    TOP_LEVEL_WIDTH,
    UNABBREVIATED,
    WRAPPER_HEADER,
    WRAPPER_MAGIC,
)
from difftest.models.bitcode.bitstream import MASK32, Cursor
from difftest.models.bitcode.errors import BitcodeError, require

EPOCH = 0  # changes only if LLVM gives up reading old bitcode
_SHORTEST_WRAPPER = 16  # LLVM does not insist on the CPU type


class Contents(NamedTuple):
    origin: int  # the bit that offsets inside the module count from
    module: int  # where to enter the module's block
    end: int  # of that block, going by its length
    strings: bytes


def is_bitcode(data: bytes) -> bool:
    return data.startswith((MAGIC, WRAPPER_MAGIC))


def open_stream(data: bytes) -> Cursor:
    """A cursor just past the magic number."""
    if not is_bitcode(data):
        raise BitcodeError("not a bitcode file", 0, "")
    if len(data) % 4:
        raise BitcodeError("the size is not a multiple of 4 bytes; the file may be cut", len(data) * 8, "")
    start = 0
    if data.startswith(WRAPPER_MAGIC):
        _, _, start, size, _ = WRAPPER_HEADER.unpack_from(data.ljust(WRAPPER_HEADER.size, b"\0"))
        if max(start + size, _SHORTEST_WRAPPER) > len(data):
            raise BitcodeError("the wrapper header points outside the file", 0, "")
        data = data[start : start + size]
        if not data.startswith(MAGIC):
            raise BitcodeError("the wrapper holds no bitcode", start * 8, "")
    cursor = Cursor(data, start)
    cursor.position = len(MAGIC) * 8
    return cursor


def top_level_blocks(cursor: Cursor) -> Iterator[int]:
    """The id of each block, which the caller enters or skips. A few trailing bytes are padding."""
    while cursor.position // 8 + 8 < len(cursor.data):
        cursor.entry_position = cursor.position
        kind = cursor.fixed(TOP_LEVEL_WIDTH)
        if kind == UNABBREVIATED:
            cursor.vbr6_run(cursor.vbr6_run(2)[1])
        else:
            require(kind == ENTER_BLOCK, "expected a block")
            yield cursor.vbr(8)


def find_module(cursor: Cursor) -> Contents:
    modules: list[tuple[int, int | None, int, int]] = []
    identification, origin, strings = None, 0, b""
    for block in top_level_blocks(cursor):
        if identification is None:
            origin = cursor.entry_position
        else:
            require(block == BlockId.MODULE, "no module follows the identification block")
        if block in (BlockId.STRTAB, BlockId.SYMTAB):
            blob = _read_blob(cursor, block)
            if block == BlockId.STRTAB and modules:
                strings = strings or blob
            continue
        start = cursor.position
        cursor.skip_block()
        if block == BlockId.MODULE:
            modules.append((origin, identification, start, cursor.position))
        identification = start if block == BlockId.IDENTIFICATION else None
    require(identification is None, "no module follows the identification block")
    require(len(modules) == 1, f"expected one module, found {len(modules)}")
    origin, identification, module, end = modules[0]
    # LLVM would align to words from the module's first byte, and so read other bits than were written.
    require(origin // 8 % 4 == 0, "a record at the top level puts the module out of step")
    if identification is not None:
        cursor.jump(identification)
        _check_identification(cursor)
    return Contents(origin, module, end, strings)


def _read_blob(cursor: Cursor, block: int) -> bytes:
    blob = b""
    cursor.blob = None
    for code, _ in cursor.records(block):
        if code == STRTAB_BLOB:
            blob = cursor.blob or b""
        cursor.blob = None
    return blob


def _check_identification(cursor: Cursor) -> None:
    for code, operands in cursor.entries(BlockId.IDENTIFICATION):
        if code == IdentificationCode.EPOCH:
            require(operands[0] & MASK32 == EPOCH, "the bitcode is of an unknown epoch")
        else:
            require(code == IdentificationCode.STRING, "unknown entry")
