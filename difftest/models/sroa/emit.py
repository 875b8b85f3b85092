"""Emitting instructions the way LLVM's builder does: folding constants and inheriting a source location."""

from collections.abc import Iterable, Sequence

from difftest.ir.calls import Call
from difftest.ir.constants import Constant, ConstantInt, Poison, i32
from difftest.ir.instructions import (
    BinaryOp,
    Cast,
    ExtractElement,
    ExtractValue,
    GetElementPtr,
    InsertElement,
    Instruction,
    Load,
    Select,
    ShuffleVector,
    Store,
)
from difftest.ir.module import InstructionT
from difftest.ir.types import I1, I8, I64, VOID, Type, VectorType
from difftest.ir.values import Value
from difftest.models.sroa import folding
from difftest.models.sroa.metadata import BRANCH_KINDS, copy_metadata
from difftest.models.sroa.state import State

INBOUNDS = frozenset({"inbounds"})
_LONGEST_NAME = 100


def _all_constant(*values: Value) -> bool:
    return isinstance(values[0], Constant) and all(isinstance(value, Constant) for value in values)


class Emitter:
    """Inserts before `position`, behind its debug records unless `ahead_of_records` is set."""

    __slots__ = ("ahead_of_records", "layout", "location", "position", "prefix", "state")

    def __init__(
        self, state: State, position: Instruction, prefix: str = "", ahead_of_records: bool = False
    ) -> None:
        self.state = state
        self.layout = state.layout
        self.position = position
        self.prefix = prefix
        self.ahead_of_records = ahead_of_records
        self.location = position.metadata.get("dbg")

    def add(self, instruction: InstructionT, name: str = "") -> InstructionT:
        if name:
            instruction.name = (self.prefix + name)[:_LONGEST_NAME]
        position = self.position
        position.parent.link(instruction, position.previous, position)
        if position.debug_records and not self.ahead_of_records:
            instruction.take_debug_records(position)
        if self.location is not None:
            instruction.metadata["dbg"] = self.location
        return instruction

    def note_access(self, access: InstructionT) -> InstructionT:
        if self.state.run.natural_geps:
            self.state.new_accesses.append(access)
        return access

    def load(self, type: Type, pointer: Value, align: int, name: str, volatile: bool = False) -> Load:
        return self.note_access(self.add(Load(type, pointer, align, volatile), name))

    def store(self, value: Value, pointer: Value, align: int, volatile: bool = False) -> Store:
        return self.note_access(self.add(Store(value, pointer, align, volatile)))

    def call(self, name: str, result: Type, arguments: Sequence[Value], *overloads: Type) -> Call:
        """Call the intrinsic `llvm.<name>`."""
        function = self.state.run.intrinsic(name, result, arguments, *overloads)
        return self.add(Call.to(function, *arguments))

    def memory_call(
        self, name: str, operands: Sequence[Value], aligns: Sequence[int], volatile: bool
    ) -> Call:
        """memset or memcpy. `aligns` are those of the leading pointer operands."""
        overloads = [operand.type for operand in (*operands[: len(aligns)], operands[2])]
        call = self.call(name, VOID, [*operands, ConstantInt(I1, volatile)], *overloads)
        call.attributes.parameters.update({index: {"align": align} for index, align in enumerate(aligns)})
        return self.note_access(call)

    def cast(self, opcode: str, value: Value, type: Type, name: str = "") -> Value:
        if value.type is type:
            return value
        folded = folding.cast(opcode, value, type) if isinstance(value, Constant) else None
        return folded or self.add(Cast(opcode, value, type), name)

    def binary(self, opcode: str, left: Value, right: Value | int, name: str) -> Value:
        """Of a mask or an `or`, `left` has always just been loaded, so those are never folded."""
        right = ConstantInt(left.type, right) if isinstance(right, int) else right
        folded = folding.binary(opcode, left, right) if isinstance(right, ConstantInt) else None
        return folded or self.add(BinaryOp(opcode, left, right), name)

    def gep(
        self, source_type: Type, pointer: Value, indices: Sequence[Value], flags: frozenset[str], name: str
    ) -> Value:
        folded = (
            folding.gep(source_type, pointer, indices, flags) if _all_constant(pointer, *indices) else None
        )
        return folded or self.add(GetElementPtr(source_type, pointer, indices, flags), name)

    def offset(self, pointer: Value, offset: int, type: Type | None = None) -> Value:
        """`offset` bytes past `pointer`, in the address space of `type`."""
        type = type or pointer.type
        if offset:
            index = ConstantInt(self.layout.index_type(type), offset)
            pointer = self.gep(I8, pointer, [index], INBOUNDS, "sroa_idx")
            if self.state.run.natural_geps:
                self.state.new_offsets.append(pointer)
        return self.cast("addrspacecast", pointer, type, "sroa_cast")

    def select(
        self, condition: Value, if_true: Value, if_false: Value, name: str, like: Instruction | None = None
    ) -> Select:
        """`like` is a select on the same condition, whose branch weights still apply."""
        select = self.add(Select(condition, if_true, if_false), name)
        if like:
            copy_metadata(like, select, BRANCH_KINDS)
        return select

    def extract_element(self, vector: Value, index: int, name: str) -> Value:
        return self.add(ExtractElement(vector, i32(index)), name)

    def insert_element(self, vector: Value, lane: Value, index: ConstantInt, name: str) -> Value:
        if _all_constant(vector, lane):
            return folding.insert_element(vector, lane, index.value)
        return self.add(InsertElement(vector, lane, index), name)

    def shuffle(self, first: Value, second: Value | None, mask: Iterable[int], name: str = "") -> Value:
        second = second or Poison(first.type)
        if _all_constant(first, second):
            return folding.shuffle(first, second, list(mask))
        return self.add(ShuffleVector(first, second, mask), name)

    def splat(self, lane: Value, count: int) -> Value:
        empty = Poison(VectorType(lane.type, count))
        first = self.insert_element(empty, lane, ConstantInt(I64, 0), "vsplat.splatinsert")
        return self.shuffle(first, None, [0] * count, "vsplat.splat")

    def extract_value(self, whole: Value, indices: Sequence[int], name: str) -> Value:
        folded = folding.extract_value(whole, indices) if isinstance(whole, Constant) else None
        return folded or self.add(ExtractValue(whole, indices), name)
