"""Passes that reduce bitcode as blocks and records, for faults that vanish when the module is text.

Such a fault lies in the encoding: an old form of a record, an abbreviation, a forward reference, or damage.
These passes keep whatever they do not touch exactly as it was encoded.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby
from typing import TypeVar

from difftest.ir.bitcode.codes import (
    BlockId,
    ConstantCode,
    FunctionCode,
    MetadataCode,
    ModuleCode,
    SymtabCode,
    TypeCode,
)
from difftest.ir.bitcode.offsets import definitions, module_version, serialise_module
from difftest.ir.bitcode.stream import Abbreviation, Block, Encoding, Field, Item, Record, Stream
from difftest.ir.bitcode.strings import pack_strings, unpack_strings
from difftest.ir.case import Case
from difftest.models.bitcode.errors import BitcodeError
from difftest.models.bitcode.tree import read_tree
from difftest.reduce.moves import NO_MOVES, Moves, Pass
from difftest.reduce.record_ids import TERMINATORS, delete_records, unused_records

Site = TypeVar("Site")
_WORD = 4


class _File:
    """A bitcode file open for editing, with a record for each metadata string and no ids hidden in blobs."""

    def __init__(self, data: bytes) -> None:
        self.stream: Stream = read_tree(data)
        self.module = next((b for b in self.stream.blocks if b.id == BlockId.MODULE), Block(BlockId.MODULE))
        self._tables: dict[Item, Record] = {}
        self._blob_starts: dict[Record, int] = {}
        for block in self.stream.walk():
            if block.id == BlockId.METADATA:
                block.items = [part for item in block.items for part in self._unpacked(item)]
            elif block.id not in (BlockId.STRTAB, BlockId.SYMTAB):
                for record in block.records():
                    if record.blob is not None:
                        self._blob_starts[record] = len(record.operands)
                        record.operands, record.blob = [*record.operands, *record.blob], None

    def _unpacked(self, item: Item) -> Sequence[Item]:
        if not isinstance(item, Record) or item.code != MetadataCode.STRINGS:
            return [item]
        strings = [Record(MetadataCode.STRING_OLD, list(string)) for string in unpack_strings(item)]
        self._tables.update(dict.fromkeys(strings, item))
        return strings or [item]

    def records(self) -> list[tuple[Block, Record]]:
        return [(block, record) for block in self.stream.walk() for record in block.records()]

    def delete(self, items: Sequence[Item]) -> None:
        doomed = frozenset(items)
        delete_records(self.module, doomed)
        self.stream.blocks = [block for block in self.stream.blocks if block not in doomed]
        self.unlink(items)

    def unlink(self, items: Sequence[Item]) -> None:
        """Delete with no renumbering."""
        doomed = frozenset(items)
        for block in self.stream.walk():
            block.items = [item for item in block.items if item not in doomed]

    def data(self) -> bytes:
        for record, start in self._blob_starts.items():
            if max(record.operands[start:], default=0) <= 0xFF:
                record.operands, record.blob = record.operands[:start], bytes(record.operands[start:])
        for block in self.stream.walk():
            runs, block.items = groupby(block.items, self._tables.get), []
            for table, run in runs:
                if table:
                    strings = [bytes(item.operands) for item in run if isinstance(item, Record)]
                    block.items += _string_table(strings, table.abbreviation)
                else:
                    block.items += run
        return serialise_module(self.stream)


def _string_table(strings: list[bytes], abbreviation: Abbreviation | None) -> list[Item]:
    """A blob needs an abbreviation, and the one that it had may not hold the new count."""
    record = replace(pack_strings(strings), abbreviation=abbreviation)
    if abbreviation is None or abbreviation.layout(record):
        return [record]
    record.abbreviation = Abbreviation((*[Field(Encoding.VBR, 6)] * 3, Field(Encoding.BLOB)))
    return [record.abbreviation, record]


def _pass(
    name: str, sites: Callable[[_File], Sequence[Site]], edit: Callable[[_File, Sequence[Site]], None]
) -> Pass:
    """A pass with one move for each site. Every candidate starts from a fresh tree."""

    def moves(case: Case) -> Moves:
        data = case.data
        assert isinstance(data, bytes)

        def make(chosen: range) -> Case:
            file = _File(data)
            edit(file, sites(file)[chosen.start : chosen.stop])
            return replace(case, data=file.data(), expected=None)

        try:
            return Moves(len(sites(_File(data))), make)
        except BitcodeError:
            return NO_MOVES

    return Pass(name, moves)


def _unwrap(file: _File, _: Sequence[object]) -> None:
    file.stream.wrapper = None


def _abbreviations(file: _File) -> list[Item]:
    return [item for block in file.stream.walk() for item in block.items if isinstance(item, Abbreviation)]


def _empty_bodies(file: _File, functions: Sequence[tuple[int, Record, Block]]) -> None:
    for _, _, body in functions:
        body.items = [Record(FunctionCode.DECLAREBLOCKS, [1]), Record(FunctionCode.UNREACHABLE)]


def _declare(file: _File, functions: Sequence[tuple[int, Record, Block]]) -> None:
    start = 2 * (module_version(file.module) >= 2)
    for _, record, _ in functions:
        record.operands[start + 1 :] = [0, 1, 0, 0, 0, 0, 0]  # a declaration with no frills
    file.unlink([body for _, _, body in functions])
    # LLVM would still jump to where a body was, and the file could never get shorter than that.
    ids = [[id] for id, _, _ in functions]
    for block, record in file.records():
        if (block.id, record.code) == (BlockId.VALUE_SYMTAB, SymtabCode.FNENTRY) and record.operands[
            :1
        ] in ids:
            record.code = SymtabCode.ENTRY
            del record.operands[1:2]


def _blank_code(block: Block, record: Record) -> int | None:
    """The code of a record with no operands that takes the same id as `record`, and needs no other."""
    match block.id:
        case BlockId.TYPES if record.code not in (TypeCode.NUMENTRY, TypeCode.STRUCT_NAME):
            return TypeCode.FLOAT
        case BlockId.CONSTANTS if record.code != ConstantCode.SETTYPE:
            return ConstantCode.NULL
        case BlockId.METADATA:
            return MetadataCode.NODE
        case BlockId.FUNCTION if record.code in TERMINATORS:
            return FunctionCode.UNREACHABLE
        case BlockId.MODULE if record.code in (ModuleCode.TRIPLE, ModuleCode.DATALAYOUT):
            return record.code
    return None


def _blankable(file: _File) -> list[tuple[Record, int]]:
    codes = ((record, _blank_code(block, record)) for block, record in file.records() if record.operands)
    return [(record, code) for record, code in codes if code is not None]


def _blank(file: _File, sites: Sequence[tuple[Record, int]]) -> None:
    for record, code in sites:
        record.code, record.operands = code, []


def _long_records(file: _File) -> list[Record]:
    return [record for _, record in file.records() if record.operands or record.blob]


def _shorten(keep: Callable[[int], int]) -> Callable[[_File, Sequence[Record]], None]:
    def edit(file: _File, records: Sequence[Record]) -> None:
        for record in records:
            if record.blob:
                record.blob = record.blob[: keep(len(record.blob))]
            else:
                del record.operands[keep(len(record.operands)) :]

    return edit


def _nonzero_operands(file: _File) -> list[tuple[Record, int]]:
    return [(r, index) for _, r in file.records() for index, operand in enumerate(r.operands) if operand]


def _zero(file: _File, operands: Sequence[tuple[Record, int]]) -> None:
    for record, index in operands:
        record.operands[index] = 0


def _drop_words(case: Case) -> Moves:
    """The last resort, for a file whose bitstream is broken."""
    data = case.data
    assert isinstance(data, bytes)

    def make(chosen: range) -> Case:
        return replace(case, data=data[: chosen.start * _WORD] + data[chosen.stop * _WORD :], expected=None)

    try:
        read_tree(data)
    except BitcodeError:
        return Moves(len(data) // _WORD, make)
    return NO_MOVES


def _all_records(file: _File) -> list[Item]:
    return [record for _, record in file.records()]


def _instructions(file: _File) -> list[Item]:
    """Those that the flow of control can do without."""
    kept = (FunctionCode.DECLAREBLOCKS, *TERMINATORS)
    return [
        record for block, record in file.records() if block.id == BlockId.FUNCTION and record.code not in kept
    ]


def _drop_unused(file: _File, records: Sequence[Record]) -> None:
    """And then whatever only they were using."""
    spared = frozenset(unused_records(file.module)).difference(records)
    while records:
        file.delete(records)
        records = [record for record in unused_records(file.module) if record not in spared]


PASSES = [
    _pass("drop the wrapper", lambda file: [file.stream.wrapper] if file.stream.wrapper else [], _unwrap),
    _pass("declare functions", lambda file: definitions(file.module), _declare),
    _pass("empty function bodies", lambda file: definitions(file.module), _empty_bodies),
    _pass("drop blocks", lambda file: list(file.stream.walk()), _File.delete),
    _pass("drop instructions", _instructions, _File.delete),
    _pass("drop unused records", lambda file: unused_records(file.module), _drop_unused),
    _pass("drop records", _all_records, _File.delete),
    _pass("drop abbreviations", _abbreviations, _File.unlink),
    _pass("blank records", _blankable, _blank),
    _pass("halve records", _long_records, _shorten(lambda length: length // 2)),
    _pass("drop last operands", _long_records, _shorten(lambda length: length - 1)),
    _pass("zero operands", _nonzero_operands, _zero),
    _pass("drop records without renumbering", _all_records, _File.unlink),
    Pass("drop words", _drop_words),
]
