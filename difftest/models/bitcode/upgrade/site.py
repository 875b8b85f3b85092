"""A call that is being replaced, and the few kinds of instruction that replace calls."""

from collections.abc import Sequence
from typing import TypeVar

from difftest.ir.calls import Call
from difftest.ir.constants import Constant, ConstantInt
from difftest.ir.instructions import Cast, Instruction
from difftest.ir.intrinsics import mangle
from difftest.ir.module import Function, InstructionT
from difftest.ir.types import FunctionType, IntType, Type
from difftest.ir.values import Value
from difftest.models.bitcode.errors import Malformed, require
from difftest.models.bitcode.expressions import constant_cast
from difftest.models.bitcode.names import Names
from difftest.models.bitcode.state import State

ValueT = TypeVar("ValueT", bound=Value)


def declare(state: State, name: str, type: FunctionType, overloads: Sequence[Type] = ()) -> Function:
    """The intrinsic `llvm.<name>`, declared now if the module lacks it."""
    name = ".".join(["llvm", name, *map(mangle, overloads)])
    function = state.names.get(name)
    if not isinstance(function, Function):
        function = state.module.add(Function("", type, state.module.layout.program_address_space))
        state.names.give(function, name)
    return function


class Site:
    def __init__(self, state: State, call: Call, names: Names) -> None:
        self.state = state
        self.old = call
        self.arguments = call.arguments
        self.type = call.type
        self._names = names

    def number(self, index: int) -> int:
        """An argument that must be a constant."""
        argument = self.arguments[index]
        if not isinstance(argument, ConstantInt):
            raise Malformed("an argument of an old intrinsic must be a constant")
        return argument.value

    def add(self, instruction: InstructionT, name: str = "") -> InstructionT:
        instruction.insert_before(self.old).take_debug_records(self.old)
        if "dbg" in self.old.metadata:
            instruction.metadata["dbg"] = self.old.metadata["dbg"]
        self._names.give(instruction, name)
        return instruction

    def cast(self, opcode: str, value: Value, type: Type, name: str = "") -> Value:
        if value.type is type:
            return value
        if isinstance(value, ConstantInt) and isinstance(type, IntType) and opcode in ("trunc", "zext"):
            return ConstantInt(type, value.value)
        if isinstance(value, Constant) and opcode in ("bitcast", "addrspacecast"):
            return constant_cast(opcode, value, type)
        return self.add(Cast(opcode, value, type), name)

    def call(self, function: Function, arguments: Sequence[Value]) -> Call:
        return self.succeeding(self.add(Call(function.function_type, function, arguments)))

    def succeeding(self, value: ValueT) -> ValueT:
        """Hand the old call's name over."""
        name = self.old.name
        self._names.give(self.old, "")
        self._names.give(value, name)
        return value

    def intrinsic(self, name: str, result: Type, arguments: Sequence[Value], *overloads: Type) -> Call:
        type = FunctionType(result, [argument.type for argument in arguments])
        return self.add(Call(type, declare(self.state, name, type, overloads), arguments))

    def named(self, instruction: Instruction, name: str) -> Instruction:
        self._names.give(instruction, name)
        return instruction

    def replace(self, result: Value | None) -> None:
        if result is not None and result.type is self.type:
            self.old.replace_all_uses_with(result)
        require(not self.old.use_count, "an old intrinsic has the wrong result type")
        self._names.give(self.old, "")
        self.old.erase()
