"""A module and what it contains: globals, blocks and instructions. Each knows its parts and its owner."""

from __future__ import annotations

import copy
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self, TypeVar

from difftest.ir.attributes import AttributeList, Attributes
from difftest.ir.constants import NO_FLAGS, Constant, Poison
from difftest.ir.datalayout import layout_of
from difftest.ir.metadata import DebugRecord, MDNode, Metadata
from difftest.ir.types import LABEL, FunctionType, PointerType, Type
from difftest.ir.values import User, Value

InstructionT = TypeVar("InstructionT", bound="Instruction")
GlobalT = TypeVar("GlobalT", bound="GlobalValue")


class Instruction(User):
    """`metadata` maps a kind ("dbg", "tbaa") to its node; `debug_records` stand just before this."""

    __slots__ = ("block", "debug_records", "flags", "metadata", "next", "opcode", "previous")
    is_terminator = False

    def __init__(
        self, opcode: str, type: Type, operands: list[Value], flags: Iterable[str] = NO_FLAGS
    ) -> None:
        # User.__init__, repeated here because this is the hottest constructor.
        self.type = type
        self.name = ""
        self._uses = {}
        self._mentions = None
        self.operands = operands
        index = 0
        for operand in operands:
            if (uses := operand._uses) is not None:
                uses[self, index] = None
            index += 1  # noqa: SIM113 (for so few, `enumerate` is slower)
        self.opcode = opcode
        self.flags = frozenset(flags) if flags else NO_FLAGS
        self.metadata: dict[str, Metadata] = {}
        self.debug_records: tuple[DebugRecord, ...] = ()
        self.block: BasicBlock | None = None
        self.previous: Instruction | None = None
        self.next: Instruction | None = None

    @property
    def parent(self) -> BasicBlock:
        """`block`, for an instruction known to be in one."""
        assert self.block is not None
        return self.block

    @property
    def function(self) -> Function:
        return self.parent.parent

    @property
    def successors(self) -> list[BasicBlock]:
        return []

    def insert_before(self, position: Instruction) -> Self:
        """This lands ahead of `position`'s debug records; `take_debug_records` puts it behind them."""
        position.parent.link(self, position.previous, position)
        return self

    def insert_after(self, position: Instruction) -> Self:
        position.parent.link(self, position, position.next)
        return self

    def take_debug_records(self, other: Instruction) -> None:
        self.debug_records, other.debug_records = other.debug_records + self.debug_records, ()

    def unlink(self) -> Self:
        """Leave the block, keeping operands and uses. Debug records stay where they are."""
        if self.debug_records and self.next is not None:
            self.next.take_debug_records(self)
        self.parent.unlink(self)
        return self

    def erase(self) -> None:
        """Leave the block and stop using the operands. The caller deals with any remaining uses."""
        if (block := self.block) is not None:
            if self.debug_records:
                self.unlink()
            else:
                block.unlink(self)
        self.drop_operands()
        if self._mentions:
            self._move_mentions(Poison(self.type))

    def clone(self) -> Self:
        """A detached, unnamed copy with the same operands, flags and metadata."""
        twin = copy.copy(self)
        Instruction.__init__(twin, self.opcode, self.type, list(self.operands), self.flags)
        twin.metadata.update(self.metadata)
        return twin


class Phi(Instruction):
    """`operands[i]` arrives from `blocks[i]`. As in LLVM, a phi is not among the users of its blocks."""

    __slots__ = ("blocks",)

    def __init__(
        self, type: Type, incoming: Sequence[tuple[Value, BasicBlock]] = (), flags: Iterable[str] = NO_FLAGS
    ) -> None:
        Instruction.__init__(self, "phi", type, [value for value, _ in incoming], flags)
        self.blocks = [block for _, block in incoming]

    @property
    def incoming(self) -> Iterator[tuple[Value, BasicBlock]]:
        return zip(self.operands, self.blocks, strict=True)

    def add_incoming(self, value: Value, block: BasicBlock) -> None:
        self.append_operand(value)
        self.blocks.append(block)

    def set_incoming(self, incoming: Iterable[tuple[Value, BasicBlock]]) -> None:
        pairs = list(incoming)
        self.set_operands([value for value, _ in pairs])
        self.blocks = [block for _, block in pairs]

    def value_from(self, block: BasicBlock) -> Value:
        return self.operands[self.blocks.index(block)]

    def clone(self) -> Self:
        twin = super().clone()
        twin.blocks = list(self.blocks)
        return twin


class BasicBlock(Value):
    """A linked list of instructions. Its users are the terminators that lead to it."""

    __slots__ = ("first", "function", "last")

    def __init__(self, name: str = "") -> None:
        Value.__init__(self, LABEL, name)
        self.function: Function | None = None
        self.first: Instruction | None = None
        self.last: Instruction | None = None

    def __iter__(self) -> Iterator[Instruction]:
        """The instruction just yielded may be erased."""
        instruction = self.first
        while instruction is not None:
            following = instruction.next
            yield instruction
            instruction = following

    @property
    def parent(self) -> Function:
        """`function`, for a block known to be in one."""
        assert self.function is not None
        return self.function

    @property
    def terminator(self) -> Instruction:
        assert self.last is not None
        return self.last

    @property
    def phis(self) -> list[Phi]:
        phis = []
        instruction = self.first
        while isinstance(instruction, Phi):
            phis.append(instruction)
            instruction = instruction.next
        return phis

    @property
    def successors(self) -> list[BasicBlock]:
        return self.last.successors if self.last else []

    @property
    def predecessors(self) -> list[BasicBlock]:
        """One for each edge, in LLVM's order."""
        return [
            user.block
            for user in self.users
            if isinstance(user, Instruction) and user.is_terminator and user.block
        ]

    def append(self, instruction: InstructionT) -> InstructionT:
        last = instruction.previous = self.last
        instruction.block = self
        if last is None:
            self.first = instruction
        else:
            last.next = instruction
        self.last = instruction
        return instruction

    def prepend(self, instruction: InstructionT) -> InstructionT:
        self.link(instruction, None, self.first)
        return instruction

    def link(self, instruction: Instruction, previous: Instruction | None, next: Instruction | None) -> None:
        """Put a detached instruction between two neighbours."""
        instruction.block, instruction.previous, instruction.next = self, previous, next
        if previous is None:
            self.first = instruction
        else:
            previous.next = instruction
        if next is None:
            self.last = instruction
        else:
            next.previous = instruction

    def unlink(self, instruction: Instruction) -> None:
        previous, next = instruction.previous, instruction.next
        if previous is None:
            self.first = next
        else:
            previous.next = next
        if next is None:
            self.last = previous
        else:
            next.previous = previous
        instruction.block = instruction.previous = instruction.next = None


class Argument(Value):
    __slots__ = ("function", "index")

    def __init__(self, type: Type, function: Function, index: int) -> None:
        Value.__init__(self, type)
        self.function = function
        self.index = index

    @property
    def attributes(self) -> Attributes:
        return self.function.attributes.parameter(self.index)


@dataclass(slots=True, eq=False)
class Comdat:
    name: str
    selection: str = "any"


class GlobalValue(Constant):
    """A pointer to something of `value_type`. Its name must be unique in the module, or "".

    Qualifiers are held as spelt in IR text, with "" for the default: `linkage` ("internal"; external is
    ""), `visibility`, `dll_storage`, `thread_local` ("thread_local(localexec)") and `unnamed_addr`.
    """

    type: PointerType
    set_operand = User.set_operand

    def __init__(self, name: str, value_type: Type, address_space: int = 0) -> None:
        User.__init__(self, PointerType(address_space), [], name)
        self.value_type = value_type
        self.module: Module | None = None
        self.linkage = ""
        self.dso_local = False
        self.visibility = ""
        self.dll_storage = ""
        self.thread_local = ""
        self.unnamed_addr = ""
        self.partition = ""
        self.section = ""
        self.comdat: Comdat | None = None
        self.align: int | None = None
        self.metadata: list[tuple[str, Metadata]] = []


class GlobalVariable(GlobalValue):
    """`sanitizers` holds keywords such as no_sanitize_address."""

    def __init__(
        self, name: str, value_type: Type, initializer: Value | None = None, address_space: int = 0
    ) -> None:
        super().__init__(name, value_type, address_space)
        self.is_constant = False
        self.externally_initialized = False
        self.code_model = ""
        self.sanitizers: list[str] = []
        self.attributes: Attributes = {}
        self.initializer = initializer

    @property
    def initializer(self) -> Value | None:
        return self.operands[0] if self.operands else None

    @initializer.setter
    def initializer(self, value: Value | None) -> None:
        self.set_operands([] if value is None else [value])


class GlobalAlias(GlobalValue):
    """An alias or an ifunc, as `keyword` says. Its operand is the aliasee or the resolver."""

    def __init__(
        self, keyword: str, name: str, value_type: Type, target: Value | None = None, address_space: int = 0
    ) -> None:
        super().__init__(name, value_type, address_space)
        self.keyword = keyword
        if target is not None:
            self.append_operand(target)


class Function(GlobalValue):
    """A declaration if it has no blocks. Its operands are its prefix, prologue and personality."""

    def __init__(self, name: str, function_type: FunctionType, address_space: int = 0) -> None:
        super().__init__(name, function_type, address_space)
        self.set_function_type(function_type)
        self.blocks: list[BasicBlock] = []
        self.attributes = AttributeList()
        self.convention = ""
        self.gc = ""
        self._roles: list[str] = []

    def set_function_type(self, function_type: FunctionType) -> None:
        """Also makes new `arguments`."""
        self.value_type = self.function_type = function_type
        self.arguments = [Argument(type, self, index) for index, type in enumerate(function_type.parameters)]

    @property
    def extras(self) -> dict[str, Value]:
        """Those of "prefix", "prologue" and "personality" that it has. Assign a dict to change them."""
        return dict(zip(self._roles, self.operands, strict=False))

    @extras.setter
    def extras(self, extras: dict[str, Value]) -> None:
        self._roles = list(extras)
        self.set_operands(list(extras.values()))

    @property
    def entry(self) -> BasicBlock:
        return self.blocks[0]

    def add_block(self, block: BasicBlock | str = "", before: BasicBlock | None = None) -> BasicBlock:
        """Add a block, or a new one of that name."""
        if isinstance(block, str):
            block = BasicBlock(block)
        block.function = self
        self.blocks.insert(len(self.blocks) if before is None else self.blocks.index(before), block)
        return block

    def instructions(self) -> Iterator[Instruction]:
        for block in self.blocks:
            yield from block


class Module:
    def __init__(self, layout: str = "", triple: str = "") -> None:
        self.layout = layout_of(layout)
        self.triple = triple
        self.source_filename: str | None = None
        self.inline_asm: list[str] = []
        """Its lines."""
        self.variables: list[GlobalVariable] = []
        self.aliases: list[GlobalAlias] = []
        """Ifuncs too."""
        self.functions: list[Function] = []
        self.named_metadata: dict[str, list[Metadata]] = {}

    @property
    def globals(self) -> list[GlobalValue]:
        return [*self.variables, *self.aliases, *self.functions]

    @property
    def definitions(self) -> list[Function]:
        return [function for function in self.functions if function.blocks]

    def instructions(self) -> Iterator[Instruction]:
        for function in self.functions:
            yield from function.instructions()

    def metadata_nodes(self) -> Iterator[MDNode]:
        """Each that named metadata, an attachment or a debug record leads to, nearest first."""
        pending: list[object] = [node for nodes in self.named_metadata.values() for node in nodes]
        pending += [node for value in self.globals for _, node in value.metadata]
        for instruction in self.instructions():
            pending += instruction.metadata.values()
            pending += [node for record in instruction.debug_records for node in record.operands]
        seen = set()
        for node in pending:
            if isinstance(node, MDNode) and node not in seen:
                seen.add(node)
                pending += [*node.operands, *node.fields.values()]
                yield node

    def add(self, value: GlobalT) -> GlobalT:
        value.module = self
        if isinstance(value, Function):
            self.functions.append(value)
        elif isinstance(value, GlobalVariable):
            self.variables.append(value)
        elif isinstance(value, GlobalAlias):
            self.aliases.append(value)
        return value

    def function(self, name: str) -> Function | None:
        """A linear search."""
        return next((function for function in self.functions if function.name == name), None)

    def declare(self, name: str, function_type: FunctionType) -> Function:
        """The function of that name, declared now if there is none."""
        return self.function(name) or self.add(
            Function(name, function_type, self.layout.program_address_space)
        )
