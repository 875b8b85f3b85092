"""Calls, and the instructions of exception handling."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Self, TypeAlias, cast

from difftest.ir.attributes import AttributeList
from difftest.ir.instructions import Instruction
from difftest.ir.module import BasicBlock, Function
from difftest.ir.types import TOKEN, VOID, FunctionType, Type
from difftest.ir.values import Value

Bundle: TypeAlias = tuple[str, Sequence[Value]]
"""An operand bundle: its tag and its inputs."""


class CallBase(Instruction):
    """The operands are the arguments, the bundles' inputs, any destination blocks, and last the callee.

    `convention` is spelt as in IR text ("fastcc", "cc 77"); "" is the C convention.
    """

    __slots__ = ("argument_count", "attributes", "bundle_sizes", "convention", "function_type")

    def __init__(
        self,
        opcode: str,
        function_type: FunctionType,
        callee: Value,
        arguments: Sequence[Value],
        destinations: Sequence[Value],
        bundles: Sequence[Bundle],
    ) -> None:
        inputs = [value for _, values in bundles for value in values] if bundles else ()
        Instruction.__init__(self, opcode, function_type.result, [*arguments, *inputs, *destinations, callee])
        self.function_type = function_type
        self.argument_count = len(arguments)
        self.bundle_sizes = [(tag, len(values)) for tag, values in bundles] if bundles else []
        self.attributes = AttributeList()
        self.convention = ""

    @property
    def callee(self) -> Value:
        return self.operands[-1]

    @property
    def called_function(self) -> Function | None:
        """The callee, if it is a function of the type that it is called with."""
        callee = self.operands[-1]
        return callee if isinstance(callee, Function) and callee.function_type is self.function_type else None

    @property
    def callee_name(self) -> str:
        """ "" for an indirect call."""
        callee = self.operands[-1]
        is_direct = isinstance(callee, Function) and callee.function_type is self.function_type
        return callee.name if is_direct else ""

    def calls_intrinsic(self, *families: str) -> bool:
        """Whether the callee is, say, "llvm.memcpy" or anything under "llvm.memcpy."."""
        name = self.callee_name + "."
        return any(name.startswith(family + ".") for family in families)

    @property
    def arguments(self) -> list[Value]:
        return self.operands[: self.argument_count]

    @property
    def bundles(self) -> list[Bundle]:
        bundles: list[Bundle] = []
        start = self.argument_count
        for tag, size in self.bundle_sizes:
            bundles.append((tag, self.operands[start : start + size]))
            start += size
        return bundles

    @property
    def successors(self) -> list[BasicBlock]:
        start = self.argument_count + sum(size for _, size in self.bundle_sizes)
        return cast("list[BasicBlock]", self.operands[start:-1])

    def clone(self) -> Self:
        twin = super().clone()
        twin.attributes = self.attributes.copy()
        twin.bundle_sizes = list(self.bundle_sizes)
        return twin


class Call(CallBase):
    """`tail` is "", "tail", "musttail" or "notail"."""

    __slots__ = ("tail",)

    def __init__(
        self,
        function_type: FunctionType,
        callee: Value,
        arguments: Sequence[Value],
        bundles: Sequence[Bundle] = (),
    ) -> None:
        CallBase.__init__(self, "call", function_type, callee, arguments, (), bundles)
        self.tail = ""

    @classmethod
    def to(cls, function: Function, *arguments: Value) -> Self:
        call = cls(function.function_type, function, arguments)
        call.convention = function.convention
        return call


class Invoke(CallBase):
    __slots__ = ()
    is_terminator = True

    def __init__(
        self,
        function_type: FunctionType,
        callee: Value,
        arguments: Sequence[Value],
        normal: Value,
        unwind: Value,
        bundles: Sequence[Bundle] = (),
    ) -> None:
        CallBase.__init__(self, "invoke", function_type, callee, arguments, (normal, unwind), bundles)


class CallBranch(CallBase):
    __slots__ = ()
    is_terminator = True

    def __init__(
        self,
        function_type: FunctionType,
        callee: Value,
        arguments: Sequence[Value],
        default: Value,
        indirect: Sequence[Value],
        bundles: Sequence[Bundle] = (),
    ) -> None:
        CallBase.__init__(self, "callbr", function_type, callee, arguments, (default, *indirect), bundles)


class Resume(Instruction):
    __slots__ = ()
    is_terminator = True

    def __init__(self, exception: Value) -> None:
        Instruction.__init__(self, "resume", VOID, [exception])


class LandingPad(Instruction):
    """The operands are the clauses: one of array type is a filter, any other a catch."""

    __slots__ = ("cleanup",)

    def __init__(self, type: Type, clauses: Iterable[Value] = (), cleanup: bool = False) -> None:
        Instruction.__init__(self, "landingpad", type, list(clauses))
        self.cleanup = cleanup


class FuncletPad(Instruction):
    """catchpad or cleanuppad. The operands are the arguments, and last the enclosing pad."""

    __slots__ = ()

    def __init__(self, opcode: str, within: Value, arguments: Iterable[Value] = ()) -> None:
        Instruction.__init__(self, opcode, TOKEN, [*arguments, within])


class _PadTerminator(Instruction):
    """The operands are a pad and then the successors."""

    __slots__ = ()
    is_terminator = True

    @property
    def successors(self) -> list[BasicBlock]:
        return cast("list[BasicBlock]", self.operands[1:])


class CatchSwitch(_PadTerminator):
    """An unwind block, if there is one, comes before the handlers."""

    __slots__ = ("has_unwind",)

    def __init__(self, within: Value, handlers: Iterable[Value], unwind: Value | None = None) -> None:
        Instruction.__init__(self, "catchswitch", TOKEN, [within, *([unwind] if unwind else []), *handlers])
        self.has_unwind = unwind is not None


class CatchReturn(_PadTerminator):
    __slots__ = ()

    def __init__(self, pad: Value, target: Value) -> None:
        Instruction.__init__(self, "catchret", VOID, [pad, target])


class CleanupReturn(_PadTerminator):
    __slots__ = ()

    def __init__(self, pad: Value, unwind: Value | None = None) -> None:
        Instruction.__init__(self, "cleanupret", VOID, [pad, unwind] if unwind else [pad])
