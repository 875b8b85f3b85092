"""The loop under construction: its text so far, and the values that the next instruction may use.

Types are plain strings, as LLVM spells them. The vectorizer deletes what nothing uses before it plans, so the
builder remembers which values are still unused, and the loop ends by storing them or passing them out.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from difftest.ir.choices import Choices
from difftest.ir.constants import ConstantFloat
from difftest.ir.intrinsics import mangle
from difftest.ir.printer import format_value
from difftest.ir.types import FLOAT_TYPES
from generators.common.listing import Listing
from generators.common.machines import Machine
from generators.common.opcodes import FLAGS
from generators.vplan.steering import choose_hints

_FLOATS = {type.text: type for type in FLOAT_TYPES}
_CAST_FLAGS = FLAGS | dict.fromkeys(("fpext", "fptrunc"), ("fast",))
_MAY_MAKE_POISON = re.compile(
    r"\b(?:n[su]w|exact|disjoint|nneg|fast|nnan|nsz|poison|undef|fpto[su]i|shl|[la]shr|getelementptr|alloca|call)\b"
)


@dataclass(frozen=True)
class Value:
    type: str
    name: str  # or, for a constant, its text

    def __str__(self) -> str:
        return f"{self.type} {self.name}"


def is_integer(type: str) -> bool:
    return type[0] == "i"


def is_float(type: str) -> bool:
    return type in _FLOATS


def is_number(type: str) -> bool:
    return is_integer(type) or is_float(type)


def bits(type: str) -> int:
    return int(type[1:]) if is_integer(type) else _FLOATS[type].bits


def suffix(type: str) -> str:
    """How the type is spelt in the name of an overloaded intrinsic."""
    return type if is_integer(type) else mangle(_FLOATS[type])


def _float_text(type: str, number: float) -> str:
    """The widest types can only be written in hexadecimal."""
    return (
        repr(number) if bits(type) <= 64 else format_value(ConstantFloat.of(_FLOATS[type], number)).split()[1]
    )


class Loop(Listing):
    """A function, and the loop in it that is being written."""

    def __init__(self, choices: Choices, machine: Machine) -> None:
        super().__init__()
        self.choices = choices
        self.machine = machine
        self.integer_types = ["i32", "i8", "i16", "i64"]
        self.float_types = ["float", "double"]
        if choices.feature("odd integers", 0.2):
            self.integer_types += [
                choices.pick(("i24", "i9", "i1", "i4", "i33", "i48", "i128")) for _ in "ab"
            ]
        if choices.feature("odd floats", 0.2):
            self.float_types.append(choices.pick(("half", "bfloat", "half", "bfloat", machine.long_double)))
        self.may_alias = choices.feature("aliasing", 0.12)
        # Front ends clean such code up, but later passes and other fuzzers hand it to the vectorizer.
        self.untidy = choices.feature("unsimplified code", 0.3)
        # When an outer loop is vectorised its lanes run the inner one together, so no branch may part them.
        self.in_lockstep = choices.feature("outer loop vectorised", 0.04)
        self.options: list[str] = []
        self.origins: dict[str, str] = {}  # the array that each address lies in
        self.doubtful: set[str] = set()  # values that may be poison, or that the LangRef leaves open
        self._is_careful = False
        self.access_group = self.node("distinct !{}") if choices.feature("parallel loop", 0.15) else ""

    def open_function(self) -> None:
        self.begin_function()
        # Every load must be safe to execute past an early exit.
        self.speculable = not self.in_lockstep and self.choices.feature("early exit", 0.1)
        self.outside: list[Value] = []  # computed before the loop
        self.scopes: dict[str, str] = {}  # each array's alias scope

    def begin(self) -> None:
        """Forget the loop before, and start the next one's preheader."""
        self.jump_to(self.fresh("preheader"))
        self.preheader = self.block
        self.is_short = self.choices.feature("short loop", 0.12)  # whether it may end within one vector
        self.hints = choose_hints(self.choices, self.machine, is_short=self.is_short)
        self.trip_count = 0  # 0 when it is not a constant
        self.counter = Value(self.machine.index_type, "0")
        self.phis: list[tuple[str, str, str, str]] = []  # as `close_loop` takes them
        self.visible: list[Value] = []
        self.unused: dict[Value, None] = {}
        self.arrays: dict[tuple[str, str], Value] = {}  # the last one read or written, for each type
        self.results: list[Value] = []  # to be used after the loop, and not inside it
        self.truncated: dict[Value, str] = {}  # results of which only the low bits are wanted
        self.at_latch: list[Callable[[], object]] = []

    def branch(self, test: Value, taken: str, otherwise: str, metadata: str = "") -> None:
        if self.choices.feature("branch weights", 0.1):
            weights = [self.choices.pick((1, 3, 0)), self.choices.pick((127, 10000, 2**32 - 1))]
            first, second = self.choices.shuffled(weights) if self.choices.chance(0.3) else weights
            metadata += f', !prof !{{!"branch_weights", i32 {first}, i32 {second}}}'
        self.emit(f"br {test}, label %{taken}, label %{otherwise}{metadata}")

    def distinct_node(self, *operands: str) -> str:
        """Add a metadata node that starts with itself, as a loop's or an alias scope's does."""
        return self.node(f"distinct !{{{', '.join(['SELF', *operands])}}}")

    def define(self, type: str, instruction: str, name: str | None = None) -> Value:
        """Add an instruction whose result only the caller knows of."""
        value = Value(type, name or self.fresh("%v"))
        self.emit(f"{value.name} = {instruction}")
        if _MAY_MAKE_POISON.search(instruction) or self.doubtful.intersection(
            re.findall(r"%[\w.]+", instruction)
        ):
            self.doubtful.add(value.name)
        return value

    @contextmanager
    def careful(self) -> Iterator[None]:
        """Inside, operands are well defined, as those of a branch, a divisor or an address must be."""
        outer, self._is_careful = self._is_careful, True
        yield
        self._is_careful = outer

    def dares(self, probability: float) -> bool:
        """Whether to write something that may make poison."""
        return not self._is_careful and self.choices.chance(probability)

    def small(self, type: str, mask: int, least: int = 0) -> Value:
        """A number from before the loop, which is known only at run time."""
        number = self.define(type, f"and {self.parameter(type, 'noundef')}, {mask}")
        if least:
            number = self.define(type, f"add {number}, {least}")
        self.prologue += self.block.lines[-1 - bool(least) :]
        del self.block.lines[-1 - bool(least) :]
        return number

    def offer(self, value: Value) -> Value:
        """Let later instructions use the value."""
        self.visible.append(value)
        self.unused[value] = None
        return value

    def forget_since(self, count: int) -> None:
        """Leave the block in which all but the first `count` visible values were defined."""
        for local in self.visible[count:]:
            self.unused.pop(local, None)
        del self.visible[count:]

    def header_phi(self, start: Value, stem: str) -> tuple[Value, str]:
        """A phi of the loop's header, and the name that its next value must be given."""
        name = self.fresh(f"%{stem}")
        self.phis.append((start.type, name, start.name, f"{name}.next"))
        return Value(start.type, name), f"{name}.next"

    def call(self, type: str, callee: str, *arguments: Value, flags: str = "", attributes: str = "") -> str:
        """Declare the function, and give the text of a call to it."""
        parameters = ", ".join(argument.type for argument in arguments)
        self.add(f"declare {type} @{callee}({parameters}) {attributes}".rstrip())
        return f"call {flags}{type} @{callee}({', '.join(map(str, arguments))})"

    def parameter(self, type: str, attributes: str = "") -> Value:
        return Value(type, self.argument("a", f"{type} {attributes}".rstrip()))

    def constant(self, type: str) -> Value:
        if self.untidy and self.dares(0.04):
            return Value(type, self.choices.pick(("poison", "undef")))
        if is_float(type):
            return Value(type, _float_text(type, self.choices.pick((1.0, 0.0, -0.0, 2.5, -1.0, 64.0))))
        if not is_integer(type):
            return Value(type, "null")
        width = bits(type)
        number = self.choices.pick((1, 0, -1, 2, 3, 7, 15, 127, 255, 65535, 2 ** (width - 1)))
        half = 2 ** (width - 1)
        return Value(type, str((number + half) % 2**width - half))

    def unknown(self, type: str) -> Value:
        """A value from before the loop that is no constant."""
        earlier = [value for value in self.outside if value.type == type and self._is_fit(value)]
        if earlier and self.choices.chance(0.5):
            return self.choices.pick(earlier)
        self.outside.append(self.parameter(type))
        return self.outside[-1]

    def invariant(self, type: str) -> Value:
        return self.unknown(type) if self.choices.chance(0.4) else self.constant(type)

    def take(self, wanted: Callable[[str], bool]) -> Value | None:
        """A visible value whose type is wanted, by preference one that nothing uses yet."""
        candidates = [value for value in self.visible if wanted(value.type) and self._is_fit(value)]
        unused = [value for value in candidates if value in self.unused]
        if not candidates:
            return None
        value = self.choices.pick(candidates if not unused or self.choices.chance(0.25) else unused)
        self.unused.pop(value, None)
        return value

    def _is_fit(self, value: Value) -> bool:
        return not (self._is_careful and value.name in self.doubtful)

    def number_type(self) -> str:
        return self.choices.pick(self.float_types if self.choices.chance(0.3) else self.integer_types)

    def data_type(self) -> str:
        """For what is only moved and compared."""
        return "ptr" if self.choices.chance(0.08) else self.number_type()

    def convert(self, value: Value, type: str) -> Value:
        """Cast a number to another type of number."""
        if value.type == type:
            return value
        sign = self.choices.pick("us")
        if self._is_careful and is_float(value.type) and is_integer(type):
            return self.convert(
                self.define(f"i{bits(value.type)}", f"bitcast {value} to i{bits(value.type)}"), type
            )
        if is_float(value.type) != is_float(type):
            opcode = f"{sign}itofp" if is_float(type) else f"fpto{sign}i"
        elif bits(value.type) == bits(type):
            opcode = "bitcast"
        elif is_float(type):
            opcode = "fpext" if bits(type) > bits(value.type) else "fptrunc"
        else:
            opcode = "trunc" if bits(type) < bits(value.type) else self.choices.pick(("zext", "sext"))
        if opcode in _CAST_FLAGS and self.dares(0.15):
            opcode += f" {self.choices.pick(_CAST_FLAGS[opcode])}"
        return self.define(type, f"{opcode} {value} to {type}")
