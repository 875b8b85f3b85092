"""A function body while it is being read: its blocks, and how its records name their operands.

An operand is a value id, in all but the oldest files counted back from the instruction's own id. A value
that comes later has no known type yet, so where nothing else implies the type, its id follows.
"""

from collections import deque
from collections.abc import Callable

from difftest.ir.attributes import AttributeList
from difftest.ir.bitcode.numbering import FIXED_SYNC_SCOPES
from difftest.ir.calls import Bundle
from difftest.ir.constants import Constant
from difftest.ir.instructions import Instruction
from difftest.ir.metadata import MDNode, Metadata, MetadataAsValue, ValueAsMetadata
from difftest.ir.module import BasicBlock, Function
from difftest.ir.types import METADATA, Type
from difftest.ir.values import Value
from difftest.models.bitcode.bitstream import MASK32
from difftest.models.bitcode.errors import Malformed
from difftest.models.bitcode.metadata import MetadataReader
from difftest.models.bitcode.names import Names
from difftest.models.bitcode.state import State
from difftest.models.bitcode.types import UNKNOWN, Shape
from difftest.models.bitcode.values import Pending

Operands = deque[int]
Readers = dict[int, Callable[["Body", Operands], Instruction]]  # by record code
CallAttributes = dict[tuple[int, Shape], AttributeList]


def exactly(operands: Operands, count: int, other: int = -1, third: int = -1) -> Operands:
    """The remaining operands, whose number must be one of these."""
    size = len(operands)
    if size != count and size != other and size != third:
        raise Malformed("an instruction has the wrong number of operands")
    return operands


class Body:
    def __init__(
        self, state: State, metadata: MetadataReader, function: Function, cache: CallAttributes
    ) -> None:
        self.state = state
        self.metadata = metadata
        self.function = function
        self.call_attributes = cache
        self.names = Names()
        self.blocks = state.values.blocks[function]
        self.block_count = 0
        self.current: BasicBlock | None = None
        self.instructions: list[Instruction] = []  # as attachments number them
        self.bundles: list[Bundle] = []  # for the next call
        # Where the instructions go that compute a phi's constant expression, by the edge they lie on.
        self.edge_blocks: dict[tuple[BasicBlock, BasicBlock | None], BasicBlock] = {}
        self.spare_edge_block: BasicBlock | None = None
        # Of the operand last read by `typed`. Each instruction's reader leaves that of its result here.
        self.shape = UNKNOWN
        self._values, self._shapes = state.values.values, state.values.shapes
        self._relative = state.version > 0

    def value_id(self, operand: int) -> int:
        return (len(self._values) - operand if self._relative else operand) & MASK32

    def typed(self, operands: Operands) -> Value:
        """Take an operand whose type nothing implies."""
        operand, values = operands.popleft(), self._values
        if self._relative and 0 < operand <= len(values):
            id = len(values) - operand
        elif (id := self.value_id(operand)) >= len(values):
            self.shape = self.state.shape(operands.popleft())
            return self.by_id(id, self.shape.type)
        self.shape, value = self._shapes[id], values[id]
        return self.state.values.build(id, self.emit) if type(value) is Pending else value

    def defined(self, operand: int) -> Value:
        """An operand that cannot come later."""
        id = self.value_id(operand)
        value = self._values[id]
        return self.state.values.build(id, self.emit) if type(value) is Pending else value

    def value(self, operand: int, type: Type) -> Value:
        values = self._values
        if self._relative and 0 < operand <= len(values):
            value = values[len(values) - operand]
            if value.type is type and value.__class__ is not Pending:
                return value
        return self.by_id(self.value_id(operand), type)

    def by_id(self, id: int, type: Type) -> Value:
        if type is METADATA:
            return MetadataAsValue(_as_argument(self.metadata.get(id)))
        return self.state.values.get(id, type, self.emit)

    def constant(self, operands: Operands) -> Value:
        """Like `typed`, where no instruction may be added."""
        last = self.current and self.current.last
        value = self.typed(operands)
        if last is not (self.current and self.current.last):
            raise Malformed("a constant expression that LLVM has dropped is an operand of a pad")
        return value

    def block(self, number: int) -> BasicBlock:
        number &= MASK32
        if number >= self.block_count:
            raise Malformed("no such basic block")
        return self.blocks[number]

    def sync_scope(self, id: int) -> str:
        scopes = FIXED_SYNC_SCOPES if id & MASK32 < len(FIXED_SYNC_SCOPES) else self.state.sync_scopes
        return scopes[id & MASK32] if id & MASK32 < len(scopes) else ""

    def emit(self, instruction: Instruction, name: str = "", block: BasicBlock | None = None) -> Value:
        """Add an instruction that has no record, and so no value id, of its own."""
        block = block or self.current
        if block is None:
            raise Malformed("an instruction lies outside every basic block")
        self.names.give(block.append(instruction), name)
        return instruction


def _as_argument(metadata: Metadata) -> Metadata:
    """As an argument, a node of one constant is that constant, and a node of one null is empty."""
    if isinstance(metadata, MDNode) and len(metadata.operands) == 1:
        only = metadata.operands[0]
        if only is None:
            return MDNode()
        if isinstance(only, ValueAsMetadata) and isinstance(only.value, Constant):
            return only
    return metadata
