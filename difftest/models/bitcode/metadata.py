"""The metadata blocks. Strings, wrapped values and nodes are numbered in the order of their records.

Nodes form cycles and refer forwards freely, so a block is read in two passes: the first makes an empty
node for each record, and the second fills them in.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from operator import itemgetter

from difftest.ir.bitcode.codes import BlockId, MetadataCode
from difftest.ir.bitcode.metadata_layouts import LAYOUTS
from difftest.ir.constants import Constant, Poison
from difftest.ir.instructions import Instruction
from difftest.ir.metadata import DIArgList, DIExpression, MDNode, MDString, Metadata, ValueAsMetadata
from difftest.ir.module import Function, GlobalValue, GlobalVariable
from difftest.ir.spelling import to_text
from difftest.ir.types import METADATA, VOID
from difftest.models.bitcode.bitstream import MASK32, Cursor, Entry, octets
from difftest.models.bitcode.debug_fields import can_be_printed, expression, read_fields
from difftest.models.bitcode.debug_history import modernised, modernised_expression
from difftest.models.bitcode.errors import Malformed, require
from difftest.models.bitcode.metadata_table import MetadataTable
from difftest.models.bitcode.state import State
from difftest.models.bitcode.upgrade.attachments import upgraded_loop, upgraded_tbaa
from difftest.models.bitcode.upgrade.debug_info import OldDebugInfo


class MetadataReader:
    def __init__(self, state: State) -> None:
        self.state = state
        self.table = MetadataTable(len(state.cursor.data))
        self.old = OldDebugInfo(state.module, self.table)
        self._kinds: dict[int, tuple[int, str]] = {}  # by id: the rank in the file, and the name
        self._has_old_loop_hints = False
        self._second_pass: list[tuple[int, Callable[[], None]]] = []

    def get(self, id: int) -> Metadata:
        return self.table.find((id & MASK32) + 1) or MDNode()

    def node(self, id: int) -> Metadata:
        metadata = self.table[(id & MASK32) + 1]
        if not isinstance(metadata, (MDNode, DIExpression)):
            raise Malformed("expected a metadata node")
        return metadata

    def read_kinds(self) -> None:
        for code, operands in self.state.cursor.records(BlockId.METADATA_KINDS):
            if code == MetadataCode.KIND:
                self._kind(operands)

    def read_block(self, *, of_module: bool) -> None:
        cursor = self.state.cursor
        records = cursor.records(BlockId.METADATA)
        for code, operands in records:
            if code in _HANDLERS:
                _HANDLERS[code](self, operands)
            elif code in LAYOUTS:
                self._debug_node(code, operands)
            elif code == MetadataCode.NAME:
                self._named(operands, records)
        with cursor.revisiting(BlockId.METADATA):
            self.old.index_types()
            for cursor.entry_position, fill in self._second_pass:
                fill()
            self._second_pass.clear()
            self.old.finish_block(of_module and self.state.upgrades)

    def read_attachments(self, function: Function, instructions: Sequence[Instruction]) -> None:
        for code, operands in self.state.cursor.records(BlockId.METADATA_ATTACHMENT):
            if code != MetadataCode.ATTACHMENT:
                continue
            require(operands, "an attachment is empty")
            if len(operands) % 2 == 0:
                self._attach(function, operands)
                continue
            attached = instructions[operands[0]].metadata
            for (_, kind), id in self._attachments(operands[1:]):
                found = self.get(id)
                if isinstance(found, ValueAsMetadata) and not isinstance(found.value, Constant):
                    break  # LLVM 3.5 could attach a local value; that has no successor
                node = self.node(id)
                if kind == "tbaa":
                    node = upgraded_tbaa(node)
                elif kind == "llvm.loop" and self._has_old_loop_hints and self.state.upgrades:
                    node = upgraded_loop(node)
                attached[kind] = node

    def _attachments(self, pairs: list[int]) -> list[tuple[tuple[int, str], int]]:
        """In the order that the file gave the kinds, which is the order that LLVM prints them in."""
        try:
            found = [(self._kinds[pairs[at] & MASK32], pairs[at + 1]) for at in range(0, len(pairs), 2)]
        except KeyError:
            raise Malformed("unknown kind of metadata") from None
        found.sort(key=itemgetter(0))
        return found

    def _attach(self, value: GlobalValue, pairs: list[int]) -> None:
        value.metadata += [(kind, self.node(id)) for (_, kind), id in self._attachments(pairs)]

    def _later(self, fill: Callable[[], None]) -> None:
        self._second_pass.append((self.state.cursor.entry_position, fill))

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
        for length in Cursor(blob[:at]).vbr6_run(count):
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
        self.table.append(self._wrapped(*operands))

    def _tuple(self, operands: list[int], distinct: bool = False) -> None:
        node, table = MDNode(distinct=distinct), self.table
        table.append(node)
        self._later(lambda: node.operands.extend(map(table.find, operands)))

    def _old_tuple(self, operands: list[int]) -> None:
        """Until LLVM 3.6 a node was a list of typed values, and other nodes were values of type metadata."""
        require(len(operands) % 2 == 0, "bad metadata node")
        node = MDNode()
        self.table.append(node)

        def member(type_id: int, id: int) -> Metadata | None:
            type = self.state.shape(type_id).type
            if type is METADATA:
                return self.table.find(id + 1)
            return None if type is VOID else self._wrapped(type_id, id)

        self._later(lambda: node.operands.extend(map(member, operands[::2], operands[1::2])))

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
        self._later(lambda: nodes.extend(map(self.node, ids)))

    def _global_attachment(self, operands: list[int]) -> None:
        require(len(operands) % 2, "bad attachment")
        value = self.state.values.values[operands[0] & MASK32]
        if isinstance(value, GlobalVariable | Function) or getattr(value, "keyword", "") == "ifunc":
            assert isinstance(value, GlobalValue)
            self._later(partial(self._attach, value, operands[1:]))

    def _expression(self, operands: list[int]) -> None:
        self.old.has_old_expressions |= operands[0] >> 1 < 2
        self.table.append(expression(modernised_expression(operands[0] >> 1, operands[1:])))

    def _argument_list(self, operands: list[int]) -> None:
        arguments = tuple(found for found in map(self.get, operands) if isinstance(found, ValueAsMetadata))
        require(len(arguments) == len(operands), "a DIArgList holds only values")
        self.table.append(DIArgList(arguments))

    def _debug_node(self, code: int, operands: list[int]) -> None:
        modern = modernised(code, operands, self.state.is_lossless)
        node = MDNode(kind=LAYOUTS[code].kind, distinct=bool(modern[0] & 1))
        self._later(partial(self._fill, node, code, modern))
        self.table.append(self.old.note(node, code, operands))

    def _fill(self, node: MDNode, code: int, operands: list[int]) -> None:
        read_fields(node, code, operands, self.table, self.old.type_of)
        if not can_be_printed(node):
            self.old.broken.add(node)


_HANDLERS: dict[int, Callable[[MetadataReader, list[int]], None]] = {
    MetadataCode.KIND: MetadataReader._kind,
    MetadataCode.STRING_OLD: MetadataReader._string,
    MetadataCode.STRINGS: MetadataReader._strings,
    MetadataCode.VALUE: MetadataReader._value,
    MetadataCode.NODE: MetadataReader._tuple,
    MetadataCode.DISTINCT_NODE: partial(MetadataReader._tuple, distinct=True),
    MetadataCode.OLD_NODE: MetadataReader._old_tuple,
    MetadataCode.OLD_FN_NODE: MetadataReader._old_local,
    MetadataCode.GLOBAL_DECL_ATTACHMENT: MetadataReader._global_attachment,
    MetadataCode.EXPRESSION: MetadataReader._expression,
    MetadataCode.ARG_LIST: MetadataReader._argument_list,
}
