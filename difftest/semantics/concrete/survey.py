"""What a look at both functions suggests about the inputs that will matter."""

from __future__ import annotations

from difftest.ir.calls import CallBase
from difftest.ir.constants import (
    Constant,
    ConstantAggregate,
    ConstantExpr,
    ConstantFloat,
    ConstantInt,
    ConstantSplat,
)
from difftest.ir.instructions import GetElementPtr, Instruction, MemoryAccess, Phi
from difftest.ir.metadata import ValueAsMetadata
from difftest.ir.module import Function, GlobalAlias, GlobalVariable
from difftest.ir.types import FloatType, VectorType
from difftest.ir.values import Value
from difftest.semantics.concrete.float_operations import REWRITES
from difftest.semantics.concrete.world import number_in

_MAX_OPERANDS = 64
_COMPOUND = (ConstantAggregate, ConstantSplat, ConstantExpr, GlobalAlias, GlobalVariable, Function)


def listed_callees(call: CallBase) -> list[Value]:
    operands = getattr(call.metadata.get("callees"), "operands", ())
    return [each.value for each in operands if isinstance(each, ValueAsMetadata)]


class Survey:
    """Of a function and the definitions that it mentions, directly or not."""

    def __init__(self, function: Function) -> None:
        self.functions = [function]
        self.variables: dict[GlobalVariable, None] = {}
        self.compared: dict[int, None] = {}
        """The numbers near which behaviour changes."""
        self.compared_functions: dict[Function, None] = {}
        self.numbers: dict[int, None] = {}
        self.floats: dict[tuple[FloatType, int], None] = {}
        self.steps: dict[int, None] = {}
        """By how much loops count."""
        self.lanes: dict[int, None] = {}
        """Of scalable vectors, for each unit of vscale."""
        self.strides: dict[int, None] = {}
        self.align = 1
        self.size = 0
        self.flags: set[str] = set()
        self._seen: set[Value] = {function}
        for each in self.functions:
            for block in each.blocks:
                for instruction in block:
                    self._note(instruction)

    def _note(self, instruction: Instruction) -> None:
        self.size += 1
        if instruction.flags:
            self.flags |= instruction.flags & REWRITES
        opcode, operands, type = instruction.opcode, instruction.operands, instruction.type
        for operand in operands:
            if isinstance(operand, Constant):
                self._note_operand(operand, opcode in ("icmp", "switch", "phi"))
        if isinstance(type, VectorType) and type.scalable:
            self.lanes[type.count] = None
        if opcode == "add" and isinstance(operands[0], Phi) and isinstance(operands[1], ConstantInt):
            self.steps[min(abs(operands[1].signed), 256) or 1] = None
        elif isinstance(instruction, MemoryAccess):
            self.align = max(self.align, instruction.align)
        elif isinstance(instruction, GetElementPtr) and instruction.function.module:
            layout = instruction.function.module.layout
            if instruction.source_type.is_sized and (stride := layout.alloc_size(instruction.source_type)):
                is_fixed = isinstance(operands[-1], ConstantInt) and isinstance(operands[0], Phi)
                self.strides[stride * (abs(operands[-1].signed) or 1 if is_fixed else 1)] = None  # type: ignore[attr-defined]
        elif isinstance(instruction, CallBase):
            for listed in listed_callees(instruction) if instruction.metadata else ():
                self._note_operand(listed, True)
            callee = instruction.called_function
            for attributes in (instruction.attributes, *([callee.attributes] if callee else ())):
                self.align = max(
                    [self.align, *(number_in(each, "align") for each in attributes.parameters.values())]
                )
            for tag, inputs in instruction.bundles:
                if (
                    tag == "align"
                    and inputs[1:]
                    and isinstance(inputs[1], ConstantInt)
                    and inputs[1].value.bit_count() == 1
                ):
                    self.align = max(self.align, inputs[1].value)

    def _note_operand(self, value: Value, is_compared: bool) -> None:
        if is_compared and isinstance(value, Function):
            self.compared_functions[value] = None
        if isinstance(value, ConstantInt):
            (self.compared if is_compared else self.numbers)[value.signed] = None
        elif isinstance(value, ConstantFloat):
            self.floats[value.type, value.bits] = None
        elif isinstance(value, _COMPOUND) and value not in self._seen:
            self._seen.add(value)
            if isinstance(value, Function):
                self.functions += [value] * bool(value.blocks)
                return
            if isinstance(value, GlobalVariable):
                self.variables[value] = None
            for operand in value.operands[:_MAX_OPERANDS] if len(self._seen) < 500 else ():
                self._note_operand(operand, is_compared)
