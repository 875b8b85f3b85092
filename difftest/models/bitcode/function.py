"""The function block: instructions in order, among records and nested blocks that describe them.

Basic blocks are only counted up front; each terminator moves on to the next one.
"""

from collections import deque
from collections.abc import Callable

from difftest.ir.bitcode.codes import BlockId, FunctionCode, SymtabCode
from difftest.ir.constants import Constant
from difftest.ir.instructions import Branch, Instruction
from difftest.ir.metadata import DebugRecord, DIExpression, Field, MDNode, Metadata, ValueAsMetadata
from difftest.ir.module import BasicBlock, Function
from difftest.ir.spelling import to_text
from difftest.ir.types import VOID
from difftest.models.bitcode import arithmetic, calls, control, memory
from difftest.models.bitcode.bitstream import MASK32, NESTED, by_number, octets
from difftest.models.bitcode.body import Body, Operands, Readers
from difftest.models.bitcode.constants import read_constants
from difftest.models.bitcode.debug_fields import MAX_COLUMN
from difftest.models.bitcode.errors import Malformed, require
from difftest.models.bitcode.names import MAX_LOCAL_NAME
from difftest.models.bitcode.types import Shape
from difftest.models.bitcode.use_lists import read_use_lists

Note = Callable[["FunctionReader", list[int]], None]

_INSTRUCTIONS: Readers = by_number(arithmetic.READERS | memory.READERS | control.READERS | calls.READERS)
_VALUE_NAME, _BLOCK_NAME, _FUNCTION_NAME = map(
    int, (SymtabCode.ENTRY, SymtabCode.BBENTRY, SymtabCode.FNENTRY)
)


class FunctionReader:
    def __init__(self, body: Body) -> None:
        self.body = body
        self.has_debug_records = False
        self._location: Metadata | None = None
        self._locations: dict[tuple[int, ...], Metadata] = {}

    def read(self, signature: Shape) -> None:
        body, state = self.body, self.body.state
        first_value, first_metadata = len(state.values.values), len(body.metadata.table.items)
        for argument, shape in zip(body.function.arguments, signature.members[1:], strict=True):
            state.values.add(argument, shape)
        queue: Operands = deque()
        for code, operands in state.cursor.entries(BlockId.FUNCTION):
            if code in _INSTRUCTIONS:
                queue.clear()
                queue.extend(operands)
                self._add(_INSTRUCTIONS[code](body, queue))
            elif code in _NOTES:
                _NOTES[code](self, operands)
            else:
                raise Malformed("unknown kind of instruction")
        with state.cursor.revisiting(BlockId.FUNCTION):
            require(not body.bundles, "an operand bundle has no call")
            require(body.block_count and not body.current, "a basic block has no terminator")
            state.values.truncate(first_value)
            del body.metadata.table.items[first_metadata:]
            self._split_edges()

    def _add(self, instruction: Instruction) -> None:
        body, block = self.body, self.body.current
        if block is None:
            raise Malformed("an instruction lies outside every basic block")
        if body.bundles:
            raise Malformed("an operand bundle has no call")
        block.append(instruction)
        body.instructions.append(instruction)
        if instruction.type is not VOID:
            body.state.values.add(instruction, body.shape)
        if instruction.is_terminator:
            self._start_block()

    def _start_block(self) -> None:
        body, number = self.body, len(self.body.function.blocks)
        body.current = body.function.add_block(body.blocks[number]) if number < body.block_count else None

    def _declare_blocks(self, operands: list[int]) -> None:
        require(operands[0] and not self.body.block_count, "bad number of basic blocks")
        self.body.block_count = operands[0]
        self._start_block()

    def _last_instruction(self) -> Instruction:
        body = self.body
        if body.current is not None and body.current.last is not None:
            return body.current.last
        if not body.instructions:
            raise Malformed("debug info precedes every instruction")
        return body.instructions[-1]

    def _debug_location(self, operands: list[int]) -> None:
        key = tuple(operands)
        location = self._locations.get(key)
        if location is None:
            location = self._locations[key] = self._new_location(operands)
        self._last_instruction().metadata["dbg"] = self._location = location

    def _new_location(self, operands: list[int]) -> Metadata:
        node, column = self.body.metadata.node, operands[1] & MASK32
        fields: dict[str, Field] = {"line": operands[0] & MASK32}
        if 0 < column <= MAX_COLUMN:
            fields["column"] = column
        fields["scope"] = node(operands[2] - 1)
        if operands[3] & MASK32:
            fields["inlinedAt"] = node(operands[3] - 1)
        if len(operands) > 4 and operands[4]:
            fields["isImplicitCode"] = True
        if len(operands) == 7 and (operands[5] or operands[6]):
            fields["atomGroup"], fields["atomRank"] = operands[5], operands[6] & 0xFF
        return MDNode(None, "DILocation", fields)

    def _same_location(self, _operands: list[int]) -> None:
        attached = self._last_instruction().metadata
        if self._location:
            attached["dbg"] = self._location

    def _debug_record(self, operands: list[int], kind: str, holds_value: bool = False) -> None:
        """It follows its instruction in the file, though it stands before it in the function."""
        body, instruction, get = self.body, self._last_instruction(), self.body.metadata.get
        location, subject = get(operands[0]), get(operands[1])
        if kind == "label":
            parts = [subject]
        else:
            value = ValueAsMetadata(body.defined(operands[3])) if holds_value else get(operands[3])
            parts = [value, subject, get(operands[2])]
            if parts[2].__class__ is not DIExpression:
                raise Malformed("a debug record has no expression")
        if kind == "assign":
            parts += [get(operands[4]), get(operands[6]), get(operands[5])]
        parts.append(location)
        records = instruction.debug_records = instruction.debug_records + (DebugRecord(kind, parts),)  # noqa: RUF005
        if len(records) > 1023:
            body.state.cursor.spend(len(records) >> 10)
        self.has_debug_records = True

    def _block_address_users(self, operands: list[int]) -> None:
        """This only helps a reader that loads functions on demand."""
        values = self.body.state.values.values
        require(operands and all(isinstance(values[id], Function) for id in operands), "expected functions")

    def _nested(self, operands: list[int]) -> None:
        if operands[0] in _BLOCKS:
            _BLOCKS[operands[0]](self.body)
        else:
            self.body.state.cursor.skip_block()

    def _split_edges(self) -> None:
        """Put the blocks that compute the constant expressions of phis on their edges."""
        body, function = self.body, self.body.function
        if body.spare_edge_block:
            body.names.give(body.spare_edge_block, "")
        before: dict[BasicBlock, list[BasicBlock]] = {}
        for (source, target), edge in body.edge_blocks.items():
            assert target is not None
            edge.function = function
            edge.append(Branch(target))
            for index, operand in enumerate(source.terminator.operands):
                if operand is target:
                    source.terminator.set_operand(index, edge)
            before.setdefault(target, []).append(edge)
        for target in before:
            for phi in target.phis:
                # Edges from one block now meet in one. LLVM 22 forgets that for the phis that it has passed.
                incoming = {
                    body.edge_blocks.get((source, target), position): (value, source)
                    for position, (value, source) in enumerate(phi.incoming)
                }
                phi.set_incoming(
                    (value, body.edge_blocks.get((source, target), source))
                    for value, source in incoming.values()
                )
        if before:
            function.blocks = [block for old in function.blocks for block in (*before.get(old, ()), old)]


def _read_names(body: Body) -> None:
    state = body.state
    for code, operands in state.cursor.records(BlockId.VALUE_SYMTAB):
        if code not in (_VALUE_NAME, _BLOCK_NAME, _FUNCTION_NAME):
            continue
        name = to_text(octets(operands[2 if code == _FUNCTION_NAME else 1 :]))
        require("\0" not in name, "a name holds a null character")
        value = body.block(operands[0]) if code == _BLOCK_NAME else state.values.values[operands[0] & MASK32]
        if not isinstance(value, Constant):
            body.names.give(value, name[:MAX_LOCAL_NAME])
        elif getattr(value, "module", None):
            state.names.give(value, name)


_BLOCKS: dict[int, Callable[[Body], None]] = {
    BlockId.CONSTANTS: lambda body: read_constants(body.state),
    BlockId.VALUE_SYMTAB: _read_names,
    BlockId.METADATA: lambda body: body.metadata.read_block(of_module=False),
    BlockId.METADATA_ATTACHMENT: lambda body: body.metadata.read_attachments(
        body.function, body.instructions
    ),
    BlockId.USELIST: lambda body: read_use_lists(body.state, body.blocks),
}


def _record_of(kind: str, *, holds_value: bool = False) -> Note:
    return lambda reader, operands: reader._debug_record(operands, kind, holds_value)


_NOTES: dict[int, Note] = by_number(
    {
        NESTED: FunctionReader._nested,
        FunctionCode.DECLAREBLOCKS: FunctionReader._declare_blocks,
        FunctionCode.BLOCKADDR_USERS: FunctionReader._block_address_users,
        FunctionCode.OPERAND_BUNDLE: lambda reader, operands: calls.read_bundle(reader.body, deque(operands)),
        FunctionCode.DEBUG_LOC: FunctionReader._debug_location,
        FunctionCode.DEBUG_LOC_AGAIN: FunctionReader._same_location,
        FunctionCode.DEBUG_RECORD_VALUE: _record_of("value"),
        FunctionCode.DEBUG_RECORD_VALUE_SIMPLE: _record_of("value", holds_value=True),
        FunctionCode.DEBUG_RECORD_DECLARE: _record_of("declare"),
        FunctionCode.DEBUG_RECORD_DECLARE_VALUE: _record_of("declare_value"),
        FunctionCode.DEBUG_RECORD_ASSIGN: _record_of("assign"),
        FunctionCode.DEBUG_RECORD_LABEL: _record_of("label"),
    }
)
