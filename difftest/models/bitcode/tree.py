"""Reads a file into blocks and records with no meaning attached, so that it can be edited and rewritten."""

from difftest.ir.bitcode.codes import BlockId
from difftest.ir.bitcode.stream import WRAPPER_HEADER, Block, Record, Stream, Wrapper
from difftest.models.bitcode.bitstream import DEFINITION, NESTED, Cursor
from difftest.models.bitcode.container import open_stream, top_level_blocks


def read_tree(data: bytes) -> Stream:
    """The inverse of `serialise`. Raises `BitcodeError` only if the bitstream itself is broken."""
    cursor = open_stream(data)
    with cursor.locating():
        blocks = [_read_block(cursor, block) for block in top_level_blocks(cursor)]
    if not cursor.start:
        return Stream(blocks)
    _, version, start, size, cpu_type = WRAPPER_HEADER.unpack_from(data.ljust(WRAPPER_HEADER.size, b"\0"))
    return Stream(blocks, Wrapper(version, cpu_type, data[WRAPPER_HEADER.size : start], data[start + size :]))


def _read_block(cursor: Cursor, block_id: int) -> Block:
    block = Block(block_id)
    is_info = block_id == BlockId.BLOCKINFO
    for code, operands in cursor.blockinfo() if is_info else cursor.entries(block_id, definitions=True):
        if not block.items:
            block.width = cursor.width
        abbreviation = cursor.layout.abbreviation if cursor.layout else None
        if code == NESTED:
            block.items.append(_read_block(cursor, operands[0]))
        elif code == DEFINITION and abbreviation:
            block.items.append(abbreviation)
        else:
            blob, cursor.blob = cursor.blob, None
            block.items.append(Record(code, operands[: len(operands) - len(blob or b"")], blob, abbreviation))
    return block
