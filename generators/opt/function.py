"""The function being written, as a small imperative program: variables that statements assign and read.

A variable that nothing has assigned is an argument. A value that nothing has read is written to memory of its
own before it goes out of reach, so that no pass deletes it and no poison elsewhere hides it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from difftest.ir.choices import Choices
from difftest.ir.types import DOUBLE, FLOAT, HALF, I1, PTR, VOID, FloatType, IntType, Type
from generators.common.listing import Listing
from generators.opt.constants import interesting, signed
from generators.opt.trees import VARIABLES, Grammar, Tree

# Overflow and other corners are common among the values of a narrow type.
ANY_WIDTHS = (
    *((8, 16, 32), (4, 8, 16), (4, 8, 16), (4, 8, 32), (16, 32, 64), (8, 32, 64), (32, 64, 128)),
    *((2, 4, 8), (2, 3, 6), (3, 5, 9), (7, 13, 33), (8, 24, 48)),
)
MACHINE_WIDTHS = ((8, 16, 32), (8, 32, 64), (16, 32, 64), (8, 32, 64), (32, 64, 128), (4, 8, 32))
_RESULT_BYTES = 32


class Value(NamedTuple):
    type: Type
    text: str

    def __str__(self) -> str:
        return f"{self.type} {self.text}"


Variable = tuple[int, Type]
Statement = Callable[["Function"], object]


class Function(Listing):
    def __init__(self, choices: Choices) -> None:
        self.choices = self._of_arguments = choices
        """An argument is drawn only at its first use, which would put an echo out of step."""
        super().__init__()

    def begin(self, widths: Sequence[Sequence[int]], grammar: Grammar, flags: Sequence[float]) -> None:
        choices = self.choices
        self.begin_function()
        self.grammar = grammar
        self.integers = [IntType(bits) for bits in choices.pick(widths)]
        self.integer: Type = self.integers[1]
        """The type of most values. Casts lead to its neighbours."""
        self.real = choices.pick((FLOAT, DOUBLE, FLOAT, HALF))
        self.lanes = choices.pick((4, 2, 4, 2, 3, 8))
        self.flag_rate = choices.pick(flags)
        self.variables: dict[Variable, Value] = {}
        self.unread: dict[Value, None] = {}
        self.fetch: Callable[[Variable], Value] = self.input
        """Gives a variable that has no value yet."""
        self.keep: Callable[[Value], None] = self._write_out
        self.tests: list[Tree] = []
        """Conditions that were branched on. One like them may be implied, or may only seem so."""
        self.statements: Sequence[tuple[int, Statement]] = ()
        self.depth = 0
        self.unit = 1 << choices.below(3)
        """Addresses are multiples of this."""
        self.objects: list[Value] = []
        self.inputs: dict[Variable, Value] = {}
        self.signature: list[Type] = []
        self._results, self._kept = "", 0

    def define(self, type: Type, instruction: str) -> Value:
        return Value(type, self.assign("v", instruction))

    def call(self, result: Type, family: str, overloads: Sequence[Type], *arguments: Value) -> str:
        callee = self.declare(family, overloads, ", ".join(it.type.text for it in arguments), result)
        return f"{result} {callee}({', '.join(map(str, arguments))})"

    def parameter(self, type: Type, attributes: str = "") -> Value:
        self.signature.append(type)
        return Value(type, self.argument("a", f"{type} {attributes}".rstrip()))

    def input(self, variable: Variable) -> Value:
        if variable not in self.inputs:
            choices, type = self._of_arguments, variable[1]
            attributes = "noundef " * choices.chance(0.4)
            if choices.feature("ranges", 0.15) and choices.chance(0.4):
                attributes += self.range_attribute(type)
            self.inputs[variable] = self.parameter(type, attributes)
        return self.inputs[variable]

    def range_of(self, type: IntType) -> tuple[int, int]:
        """A range that holds at least half of the type's values, so that most runs keep the promise."""
        low = interesting(self.choices, type.bits)
        gap = self.choices.pick((1, 1 << type.bits - 1, 1 + self.choices.below(1 << type.bits - 1)))
        return low, signed(low - gap, type.bits)

    def range_attribute(self, type: Type) -> str:
        if isinstance(type.scalar, FloatType):
            return f"nofpclass({self.choices.pick(('nan', 'inf', 'nzero', 'nan inf', 'zero sub'))})"
        if not isinstance(type.scalar, IntType) or type.scalar is I1:
            return ""
        return "range({} {}, {})".format(type.scalar, *self.range_of(type.scalar))

    def read(self, variable: Variable) -> Value:
        if variable not in self.variables:
            self.variables[variable] = self.fetch(variable)
        self.unread.pop(self.variables[variable], None)
        return self.variables[variable]

    def set(self, value: Value, number: int | None = None) -> None:
        number = self.choices.pick((0, 0, *range(VARIABLES))) if number is None else number
        self.variables[number, value.type] = value
        self.unread[value] = None

    def some_type(self) -> Type:
        if self.choices.features.get("floats") and self.choices.chance(0.4):
            return self.real
        return self.choices.pick(self.integers) if self.choices.chance(0.15) else self.integer

    def run(self, least: int, most: int) -> None:
        self.depth += 1
        for _ in range(self.choices.between(least, most)):
            self.choices.weighted(self.statements)(self)
        self.depth -= 1

    @contextmanager
    def scope(self) -> Iterator[None]:
        """What is defined inside does not reach the code that follows."""
        outer = self.variables, self.unread
        self.variables, self.unread = dict(self.variables), {}
        yield
        self.variables, self.unread = outer

    def keep_unread(self) -> None:
        while self.unread:
            self.keep(self.unread.popitem()[0])

    def _write_out(self, value: Value) -> None:
        self._results = self._results or self.parameter(PTR, "noalias").text
        place, distance = self._results, self._kept * _RESULT_BYTES
        if distance:
            place = self.assign("out", f"getelementptr i8, ptr {place}, i64 {distance}")
        self.emit(f"store {value}, ptr {place}, align 1")
        self._kept = (self._kept + 1) % 24

    def finish(self, *linkage: str) -> None:
        """The latest value that nothing reads is returned."""
        result = self.unread.popitem()[0] if self.unread else Value(VOID, "")
        self.keep_unread()
        self.emit(f"ret {result}".rstrip())
        self.result = result.type
        self.end_function(*linkage)
