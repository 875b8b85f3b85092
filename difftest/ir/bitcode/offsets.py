"""Keeps the file offsets inside a module true when its tree is serialised.

So that LLVM can load functions on demand, a module may say at which 32-bit word its symbol table starts,
and that table at which word each function body starts. Any edit moves them.
"""

from __future__ import annotations

from difftest.ir.bitcode.codes import BlockId, ModuleCode, SymtabCode
from difftest.ir.bitcode.stream import Block, Record, Stream, serialise

GLOBAL_VALUE_CODES = (
    ModuleCode.GLOBALVAR,
    ModuleCode.FUNCTION,
    ModuleCode.ALIAS,
    ModuleCode.ALIAS_OLD,
    ModuleCode.IFUNC,
)
# A larger offset may take more bits and so move what it points at, but that settles at once.
_MAX_ROUNDS = 6


def serialise_module(stream: Stream) -> bytes:
    """Like `serialise`, after correcting the offsets in `stream`."""
    modules = [block for block in stream.blocks if block.id == BlockId.MODULE]
    offsets = _offsets(modules[0]) if modules else []
    for _ in range(_MAX_ROUNDS):
        positions: dict[Block, int] = {}
        data = serialise(stream, positions)
        if all(record.operands[index] == positions[block] // 32 for record, index, block in offsets):
            break
        for record, index, block in offsets:
            record.operands[index] = positions[block] // 32
    return data


def module_version(module: Block) -> int:
    """0: operands are absolute ids. 1: they are relative. 2: names of globals are in the string table too."""
    versions = (_operands(record) for record in module.records() if record.code == ModuleCode.VERSION)
    return next((operands[0] for operands in versions if operands), 0)


def definitions(module: Block) -> list[tuple[int, Record, Block]]:
    """The value id, the record and the body of each function that has a body."""
    is_declaration = 4 if module_version(module) >= 2 else 2
    values = [record for record in module.records() if record.code in GLOBAL_VALUE_CODES]
    defined = [
        (id, record)
        for id, record in enumerate(values)
        if record.code == ModuleCode.FUNCTION
        and _operands(record)[is_declaration : is_declaration + 1] == [0]
    ]
    bodies = [block for block in module.blocks() if block.id == BlockId.FUNCTION]
    return [(id, record, body) for (id, record), body in zip(defined, bodies, strict=False)]


def _operands(record: Record) -> list[int]:
    return [*record.operands, *(record.blob or b"")]


def _offsets(module: Block) -> list[tuple[Record, int, Block]]:
    """Each record that holds an offset, which operand that is, and the block that it points at."""
    table = next((block for block in module.blocks() if block.id == BlockId.VALUE_SYMTAB), None)
    if table is None:
        return []
    offsets = [(r, 0, table) for r in module.records() if r.code == ModuleCode.VSTOFFSET and r.operands]
    bodies = {id: body for id, _, body in definitions(module)}
    for record in table.records():
        if record.code == SymtabCode.FNENTRY and len(record.operands) > 1 and record.operands[0] in bodies:
            offsets.append((record, 1, bodies[record.operands[0]]))
    return offsets
