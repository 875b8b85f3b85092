"""The metadata blocks. Strings, wrapped values and nodes are numbered in the order of their records.

Nodes form cycles and refer forwards freely, so a block is read in two passes: the first makes an empty
node for each record, and the second fills them in.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from operator import itemgetter
from typing import Any, TypeVar

from difftest.ir.bitcode.codes import BlockId, MetadataCode
from difftest.ir.bitcode.metadata_layouts import LAYOUTS
from difftest.ir.constants import Constant, Poison
from difftest.ir.instructions import Instruction
from difftest.ir.metadata import DIArgList, DIExpression, MDNode, MDString, Metadata, ValueAsMetadata
from difftest.ir.module import Function, GlobalValue, GlobalVariable
from difftest.ir.spelling import to_text
from difftest.ir.types import METADATA, VOID
from difftest.models.bitcode.bits import Bits
from difftest.models.bitcode.bitstream import MASK32, Entry, by_number, octets
from difftest.models.bitcode.debug_fields import expression, field_reader
from difftest.models.bitcode.debug_history import modernised_expression, moderniser
from difftest.models.bitcode.errors import Malformed, require
from difftest.models.bitcode.metadata_table import MetadataTable
from difftest.models.bitcode.state import State
from difftest.models.bitcode.upgrade.attachments import upgraded_loop, upgraded_tbaa
from difftest.models.bitcode.upgrade.debug_info import OldDebugInfo

T = TypeVar("T")
Handler = Callable[["MetadataReader", list[int]], None]
Fill = Callable[["MetadataReader", T, list[int]], None]

_ATTACHMENT = int(MetadataCode.ATTACHMENT)


class MetadataReader:
    def __init__(self, state: State) -> None:
        self.state = state
        self.table = MetadataTable(len(state.cursor.data))
        self.old = OldDebugInfo(state.module, self.table)
        self._kinds: dict[int, tuple[int, str]] = {}  # by id: the rank in the file, and the name
        self._has_old_loop_hints = False
        self._handlers = _handlers(state.is_lossless)
        # Where the record was, what is to be called, and its two arguments.
        self._second_pass: list[tuple[int, Fill[Any], Any, list[int]]] = []

    def get(self, id: int) -> Metadata:
        return self.table.find_id(id) or MDNode()

    def node(self, id: int) -> Metadata:
        metadata = self.table.items[(id & MASK32) + 1]
        if not isinstance(metadata, (MDNode, DIExpression)):
            raise Malformed("expected a metadata node")
        return metadata

    def read_kinds(self) -> None:
        for code, operands in self.state.cursor.records(BlockId.METADATA_KINDS):
            if code == MetadataCode.KIND:
                self._kind(operands)

    def read_block(self, *, of_module: bool) -> None:
        cursor = self.state.cursor
        records, handlers = cursor.records(BlockId.METADATA), self._handlers
        for code, operands in records:
            if code in handlers:
                handlers[code](self, operands)
            elif code == MetadataCode.NAME:
                self._named(operands, records)
        with cursor.revisiting(BlockId.METADATA):
            self.old.index_types()
            for cursor.entry_position, fill, filled, operands in self._second_pass:
                fill(self, filled, operands)
            self._second_pass.clear()
            self.old.finish_block(of_module and self.state.upgrades)

    def read_attachments(self, function: Function, instructions: Sequence[Instruction]) -> None:
        for code, operands in self.state.cursor.records(BlockId.METADATA_ATTACHMENT):
            if code != _ATTACHMENT:
                continue
            if len(operands) % 2 == 0:
                require(operands, "an attachment is empty")
                self._attach(function, operands)
                continue
            attached = instructions[operands.pop(0)].metadata
            for _, kind, id in self._attachments(operands):
                node = self.table.find_id(id)
                if node.__class__ is not MDNode:
                    if isinstance(node, ValueAsMetadata) and not isinstance(node.value, Constant):
                        break  # LLVM 3.5 could attach a local value; that has no successor
                    node = self.node(id)
                if kind == "tbaa":
                    node = upgraded_tbaa(node)
                elif kind == "llvm.loop" and self._has_old_loop_hints and self.state.upgrades:
                    node = upgraded_loop(node)
                attached[kind] = node

    def _attachments(self, pairs: list[int]) -> list[tuple[int, str, int]]:
        """In the order that the file gave the kinds, which is the order that LLVM prints them in."""
        found: list[tuple[int, str, int]] = []
        at, is_in_order = 0, True
        while at < len(pairs):
            known = self._kinds.get(pairs[at] & MASK32)
            if known is None:
                raise Malformed("unknown kind of metadata")
            rank, kind = known
            if found and rank < found[-1][0]:
                is_in_order = False
            found.append((rank, kind, pairs[at + 1]))
            at += 2
        return found if is_in_order else sorted(found, key=itemgetter(0))

    def _attach(self, value: GlobalValue, pairs: list[int]) -> None:
        value.metadata += [(kind, self.node(id)) for _, kind, id in self._attachments(pairs)]

    def _later(self, fill: Fill[T], filled: T, operands: list[int]) -> None:
        self._second_pass.append((self.state.cursor.entry_position, fill, filled, operands))

    def _kind(self, operands: list[int]) -> None:
        require(len(operands) > 1 and operands[0] & MASK32 not in self._kinds, "bad metadata kind")
        self._kinds[operands[0] & MASK32] = len(self._kinds), to_text(octets(operands[1:]))

    def _string(self, operands: list[int]) -> None:
        string = to_text(octets(operands))
        self._has_old_loop_hints |= string.startswith("llvm.vectorizer.")
        self.table.append(MDString(string))

    def _strings(self, operands: list[int]) -> None:
        """A blob holds the lengths, as a bitstream of their own, and then all the characters."""
        cursor = self.state.cursor
        blob, cursor.blob = cursor.blob or b"", None
        require(len(operands) == 2 + len(blob), "bad record of strings")
        count, at = operands[0] & MASK32, operands[1] & MASK32
        require(count and at <= len(blob), "bad record of strings")
        for length in Bits(blob[:at]).vbr6_run(count):
            self.table.append(MDString(to_text(blob[at : at + length])))
            at += length
        require(at <= len(blob), "the strings are cut short")

    def _wrapped(self, type_id: int, value_id: int) -> Metadata:
        type = self.state.shape(type_id).type
        require(type is not VOID and type is not METADATA, "bad type of a value in metadata")
        table, id = self.state.values, value_id & MASK32
        try:
            return ValueAsMetadata(table.get(id, type))
        except (Malformed, IndexError):
            # Metadata is not worth a refusal: a constant that cannot be built becomes poison.
            if id >= len(table.values) or table.values[id].type is not type:
                raise
            return ValueAsMetadata(Poison(type))

    def _value(self, operands: list[int]) -> None:
        require(len(operands) == 2, "bad value in metadata")
        self.table.append(self._wrapped(operands[0], operands[1]))

    def _tuple(self, operands: list[int], distinct: bool = False) -> None:
        node = MDNode(None, "", None, distinct)
        self.table.append(node)
        self._later(MetadataReader._fill_tuple, node, operands)

    def _fill_tuple(self, node: MDNode, references: list[int]) -> None:
        for reference in references:
            node.operands.append(self.table.find(reference))

    def _old_tuple(self, operands: list[int]) -> None:
        """Until LLVM 3.6 a node was a list of typed values, and other nodes were values of type metadata."""
        require(len(operands) % 2 == 0, "bad metadata node")
        node = MDNode()
        self.table.append(node)
        self._later(MetadataReader._fill_old_tuple, node, operands)

    def _fill_old_tuple(self, node: MDNode, operands: list[int]) -> None:
        for type_id, id in zip(operands[::2], operands[1::2], strict=True):
            type = self.state.shape(type_id).type
            if type is METADATA:
                node.operands.append(self.table.find(id + 1))
            else:
                node.operands.append(None if type is VOID else self._wrapped(type_id, id))

    def _old_local(self, operands: list[int]) -> None:
        """Only a node that held one local value has a successor."""
        require(len(operands) % 2 == 0, "bad metadata node")
        types = self.state.types
        is_typed = len(operands) == 2 and operands[0] & MASK32 < len(types)
        is_value = is_typed and self.state.shape(operands[0]).type not in (VOID, METADATA)
        self.table.append(self._wrapped(*operands) if is_value else MDNode())

    def _named(self, name: list[int], records: Iterator[Entry]) -> None:
        code, ids = next(records, (0, []))
        require(code == MetadataCode.NAMED_NODE, "a name is not followed by its nodes")
        nodes = self.state.module.named_metadata.setdefault(to_text(octets(name)), [])
        self._later(lambda reader, nodes, ids: nodes.extend(map(reader.node, ids)), nodes, ids)

    def _global_attachment(self, operands: list[int]) -> None:
        require(len(operands) % 2, "bad attachment")
        value = self.state.values.values[operands[0] & MASK32]
        if isinstance(value, GlobalVariable | Function) or getattr(value, "keyword", "") == "ifunc":
            assert isinstance(value, GlobalValue)
            self._later(MetadataReader._attach, value, operands[1:])

    def _expression(self, operands: list[int]) -> None:
        self.old.has_old_expressions |= operands[0] >> 1 < 2
        self.table.append(expression(modernised_expression(operands[0] >> 1, operands[1:])))

    def _argument_list(self, operands: list[int]) -> None:
        arguments = tuple(found for found in map(self.get, operands) if isinstance(found, ValueAsMetadata))
        require(len(arguments) == len(operands), "a DIArgList holds only values")
        self.table.append(DIArgList(arguments))


def _debug_node_handler(code: int, is_lossless: bool) -> Handler:
    kind, modernised, read_fields = LAYOUTS[code].kind, moderniser(code, is_lossless), field_reader(code)

    def handle(reader: MetadataReader, operands: list[int]) -> None:
        modern = modernised(operands)
        node = MDNode(None, kind, None, modern[0] & 1 == 1)
        reader._later(fill, node, modern)
        reader.table.append(reader.old.note(node, code, operands))

    def fill(reader: MetadataReader, node: MDNode, operands: list[int]) -> None:
        if not read_fields(node.fields, operands, reader.table, reader.old.type_of):
            reader.old.broken.add(node)

    return handle


@cache
def _handlers(is_lossless: bool) -> dict[int, Handler]:
    debug_nodes = {code: _debug_node_handler(code, is_lossless) for code in map(int, LAYOUTS)}
    return debug_nodes | by_number(_HANDLERS)


_HANDLERS: dict[int, Handler] = {
    MetadataCode.KIND: MetadataReader._kind,
    MetadataCode.STRING_OLD: MetadataReader._string,
    MetadataCode.STRINGS: MetadataReader._strings,
    MetadataCode.VALUE: MetadataReader._value,
    MetadataCode.NODE: MetadataReader._tuple,
    MetadataCode.DISTINCT_NODE: lambda reader, operands: reader._tuple(operands, distinct=True),
    MetadataCode.OLD_NODE: MetadataReader._old_tuple,
    MetadataCode.OLD_FN_NODE: MetadataReader._old_local,
    MetadataCode.GLOBAL_DECL_ATTACHMENT: MetadataReader._global_attachment,
    MetadataCode.EXPRESSION: MetadataReader._expression,
    MetadataCode.ARG_LIST: MetadataReader._argument_list,
}
