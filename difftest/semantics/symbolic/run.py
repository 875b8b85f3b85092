"""One function on all inputs at once: the state on the paths being followed, and what has come of them."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from typing import Any, Final, NamedTuple, TypeAlias

from difftest.ir.constants import (
    ConstantAggregate,
    ConstantExpr,
    ConstantFloat,
    ConstantInt,
    ConstantString,
    ConstantZero,
    Poison,
    Undef,
)
from difftest.ir.module import Function, GlobalValue
from difftest.ir.types import Type
from difftest.ir.values import User, Value
from difftest.semantics.concrete.shapes import Shape
from difftest.semantics.symbolic import memory
from difftest.semantics.symbolic.floats import Format
from difftest.semantics.symbolic.memory import Byte, Memory, Merged, Reader
from difftest.semantics.symbolic.terms import FALSE, TRUE, Term, any_of, const, eq, ite
from difftest.semantics.symbolic.values import (
    NOWHERE,
    WILD,
    Choices,
    Lane,
    Lanes,
    Unproved,
    either,
    require_address,
    scalars_of,
    settled,
)
from difftest.semantics.symbolic.world import COUNT_BITS, World

Handler: TypeAlias = "Callable[[Run, Any], Lanes]"
RETURN: Final = "return"


@dataclass
class State:
    guard: Term
    """On which inputs the run is here. No two states that are waiting share an input."""
    values: dict[Value, Lanes]
    memory: Memory
    count: Term
    """Of the events so far."""
    era: Term
    """Grows whenever an object may have ended its life."""
    dead: dict[Term, Term]
    """For the tag of each local, whether it is outside its lifetime."""

    def fork(self, condition: Term) -> State:
        return State(
            self.guard & condition, dict(self.values), self.memory, self.count, self.era, dict(self.dead)
        )

    def merge(self, other: State) -> State:
        here, values = self.guard, {}
        for key, ours in self.values.items():
            if (theirs := other.values.get(key)) is not None:
                pairs = zip(ours, theirs, strict=True)
                values[key] = ours if ours is theirs else [either(here, *pair) for pair in pairs]
        return State(
            here | other.guard,
            values,
            self.memory if self.memory is other.memory else Merged(here, self.memory, other.memory),
            ite(here, self.count, other.count),
            ite(here, self.era, other.era),
            {tag: ite(here, dead, other.dead[tag]) for tag, dead in self.dead.items()},
        )


@dataclass
class Event:
    """A call, or the return."""

    name: Hashable
    """Equal for two events only if the outside cannot tell them apart but by their values and memory."""
    state: State
    values: Lanes
    shows_memory: Term
    promises: frozenset[Hashable] = frozenset()
    """Those that are undefined behaviour to break, and that the prover does not look into."""
    callee: str = ""
    result: tuple[Shape, Lanes] | None = None

    @property
    def is_call(self) -> bool:
        return self.name != RETURN


class Access(NamedTuple):
    guard: Term
    place: Lane
    length: Term
    is_write: bool
    promises: frozenset[Hashable]


class Run:
    def __init__(
        self,
        world: World,
        is_source: bool,
        handlers: Mapping[str, Handler],
        bytes_of: Callable[[Run, Value], list[Byte]],
    ) -> None:
        self.world, self.is_source, self.handlers = world, is_source, handlers
        self.function: Function = world.functions[not is_source]
        self.shapes = world.shapes
        self.choices = Choices("source" if is_source else "target")
        self.reader = Reader(world, lambda value: bytes_of(self, value))
        zero = const(0, COUNT_BITS)
        dead = {local.tag: TRUE for local in world.locals.values()}
        self.state = State(TRUE, {}, memory.initial(), zero, zero, dead)
        self.undefined = FALSE
        self.cut = FALSE
        """The inputs on which a loop went on past the bound."""
        self.events: list[Event] = []
        self.accesses: list[Access] = []
        self.images: dict[Value, list[Byte]] = {}
        """Of the constants that have been read from."""
        self.formats: dict[Type, Format] = {}
        self.sees_addresses = False

    def format(self, type: Type) -> Format:
        if type.scalar not in self.formats:
            self.formats[type.scalar] = Format(type.scalar, self.choices)
        return self.formats[type.scalar]

    def is_alone_in_calling(self, callee: Function) -> bool:
        """Whether this is the source, and the target has no such call to match with it."""
        called = (getattr(each, "callee_name", "") for each in self.world.functions[1].instructions())
        return self.is_source and callee.name not in called

    def forbid(self, condition: Term) -> None:
        self.undefined |= self.state.guard & condition

    def defined(self, value: Lanes, when: Term = TRUE) -> Lanes:
        """Undefined behaviour unless it is free of poison and the same whatever is picked for undef."""
        usual = settled(value)
        # The source is undefined if any pick shows it, so one that often does is tried outright.
        for other in (value, usual, settled(value, -1)) if self.is_source else (value,):
            pairs = zip(usual, other, strict=True)
            self.forbid(when & any_of(b.poison | ~eq(a.bits, b.bits) | ~eq(a.tag, b.tag) for a, b in pairs))
        return [lane._replace(poison=lane.poison & ~when) for lane in usual]

    def with_undef(self, lane: Lane, mask: Term) -> Lane:
        if mask.value == 0:
            return lane
        return lane._replace(bits=lane.bits ^ self.choices.make("loose", mask.width, lane.bits) & mask)

    def null_is_valid(self, shape: Shape) -> bool:
        return (
            shape is not self.shapes.pointer or "null_pointer_is_valid" in self.function.attributes.function
        )

    def pointer_at(self, address: Term, shape: Shape) -> Lane:
        if address.value != 0:
            require_address(shape)
            if self.shapes.layout.is_non_integral(shape.type):
                raise Unproved("an integer as a non-integral pointer")
        return Lane(address, FALSE, WILD if self.null_is_valid(shape) else ite(eq(address, 0), NOWHERE, WILD))

    def operand(self, user: User, index: int) -> Lanes:
        traits = frozenset(((user.name, index), (getattr(user, "opcode", ""), index)))
        return self.choices.renew(self.value(user.operands[index]), "loose", traits)

    def operands(self, user: User, count: int | None = None) -> list[Lanes]:
        return [self.operand(user, index) for index in range(len(user.operands) if count is None else count)]

    def value(self, value: Value) -> Lanes:
        if value in self.state.values:
            return self.state.values[value]
        lanes = scalars_of(self.shapes[value.type])
        match value:
            case ConstantInt():
                return [Lane(const(value.value, value.type.bits))]
            case ConstantFloat():
                return [Lane(const(value.bits, value.type.bits))]
            case Poison():
                return [Lane(const(0, lane.bits), TRUE) for lane in lanes]
            case Undef():
                picks = (self.choices.make("loose", lane.bits, "undef") for lane in lanes)
                return [
                    Lane(x, FALSE, NOWHERE if y.is_pointer else WILD)
                    for x, y in zip(picks, lanes, strict=True)
                ]
            case ConstantZero():
                zeros = ((const(0, lane.bits), lane) for lane in lanes)
                return [self.pointer_at(x, lane) if lane.is_pointer else Lane(x) for x, lane in zeros]
            case ConstantAggregate():
                return [lane for member in value.operands for lane in self.value(member)]
            case ConstantString():
                return [Lane(const(byte, 8)) for byte in value.data]
            case ConstantExpr() if value.opcode in self.handlers and not value.in_range:
                return self.handlers[value.opcode](self, value)
            case GlobalValue():
                found = self.world.global_object(value)
                return [Lane(found.low, FALSE, found.tag)]
        raise Unproved(f"a value of kind {getattr(value, 'opcode', type(value).__name__)}")
