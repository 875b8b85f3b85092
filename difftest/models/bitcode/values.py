"""The value table. Globals, constants, arguments and instructions are numbered in the order of their records.

A record may name a value that comes later. An instruction then gets a placeholder, which is replaced
when the value arrives. A constant that is made of others waits as a `Pending` until something uses it.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable

from difftest.ir.constants import Constant, Placeholder
from difftest.ir.instructions import Instruction
from difftest.ir.limits import MAX_NESTING
from difftest.ir.module import BasicBlock, Function
from difftest.ir.types import Type
from difftest.ir.values import Value
from difftest.models.bitcode.bitstream import MASK32, Cursor
from difftest.models.bitcode.errors import Malformed, require
from difftest.models.bitcode.types import Shape

# Places an instruction, under a name, where the constant that it computes is needed.
Emit = Callable[[Instruction, str], Value]

# Constants share their parts, but text spells each one out, so a short file could print for ever.
MAX_CONSTANT_PARTS = 1 << 24


class Pending(Value):
    """A constant whose operands are still value ids.

    LLVM has dropped most kinds of constant expression. One of those has no `as_constant`, and is computed
    by instructions at each use; so is any constant that contains it.
    """

    __slots__ = ("as_constant", "as_instructions", "ids")

    def __init__(
        self,
        type: Type,
        ids: list[int],
        as_constant: Callable[[list[Value]], Value] | None,
        as_instructions: Callable[[list[Value], Emit], Value] | None = None,
    ) -> None:
        super().__init__(type)
        self.ids = [id & MASK32 for id in ids]
        self.as_constant = as_constant
        self.as_instructions = as_instructions


class ValueTable:
    def __init__(self, cursor: Cursor) -> None:
        self.values: list[Value] = []
        self.shapes: list[Shape] = []
        self.awaited: dict[int, Placeholder] = {}
        # Each function's blocks by number, made on first mention: a blockaddress may precede the body.
        self.blocks: dict[Function, dict[int, BasicBlock]] = defaultdict(lambda: defaultdict(BasicBlock))
        self._cursor = cursor
        self._extents: dict[Value, tuple[int, int]] = {}  # depth and number of parts

    def add(self, value: Value, shape: Shape) -> None:
        if self.awaited and (placeholder := self.awaited.pop(len(self.values), None)):
            require(placeholder.type is value.type, "a value does not have the type that its use gave it")
            require(not isinstance(value, Pending), "a constant expression is used before its definition")
            placeholder.replace_all_uses_with(value)
        self.values.append(value)
        self.shapes.append(shape)

    def is_pending(self, id: int) -> bool:
        return id < len(self.values) and type(self.values[id]) is Pending

    def truncate(self, size: int) -> None:
        require(not self.awaited, "a value is used but never defined")
        del self.values[size:], self.shapes[size:]

    def get(self, id: int, type: Type, emit: Emit | None = None) -> Value:
        """The value of this id and type, which may be defined later."""
        if id < len(self.values):
            value = self.values[id]
        else:
            value = self.awaited.get(id) or self.awaited.setdefault(id, Placeholder(type))
        if value.type is not type:
            raise Malformed("an operand has the wrong type")
        return self.build(id, emit) if value.__class__ is Pending else value

    def build(self, id: int, emit: Emit | None = None) -> Value:
        """The value of this id, which is defined. Without `emit` the result is a constant."""
        return self._build(id, emit, {}, 0)

    def _build(self, id: int, emit: Emit | None, emitted: dict[int, Value], above: int) -> Value:
        pending = emitted.get(id) or self.values[id]
        if not isinstance(pending, Pending):
            return pending
        require(above < MAX_NESTING, f"a constant contains itself, or is nested over {MAX_NESTING} deep")
        operands = [self._build(operand, emit, emitted, above + 1) for operand in pending.ids]
        if pending.as_constant and all(isinstance(operand, Constant) for operand in operands):
            value = self.values[id] = pending.as_constant(operands)
            self._measure(value, operands)
        elif emit and pending.as_instructions:
            self._cursor.spend(32 * len(operands))
            value = emitted[id] = pending.as_instructions(operands, emit)
        else:
            raise Malformed("a constant expression that LLVM has dropped is used outside a function")
        return value

    def _measure(self, constant: Value, operands: list[Value]) -> None:
        if constant in operands:  # a cast that did nothing
            return
        extents = [self._extents.get(operand, (0, 1)) for operand in operands]
        depth, parts = max(depth for depth, _ in extents) + 1, sum(parts for _, parts in extents) + 1
        require(depth <= MAX_NESTING, f"a constant is nested over {MAX_NESTING} deep")
        require(parts <= MAX_CONSTANT_PARTS, f"a constant has over {MAX_CONSTANT_PARTS} parts")
        self._extents[constant] = depth, parts
