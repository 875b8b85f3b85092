"""The state of one run, and the loop that follows a function from block to block."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from types import MappingProxyType
from typing import Any, Final, TypeAlias

from difftest.ir.calls import CallBase
from difftest.ir.constants import (
    BlockAddress,
    ConstantAggregate,
    ConstantExpr,
    ConstantFloat,
    ConstantInt,
    ConstantSplat,
    ConstantString,
    ConstantZero,
    GlobalReference,
    Poison,
    Undef,
)
from difftest.ir.instructions import Instruction, Phi
from difftest.ir.metadata import MetadataAsValue
from difftest.ir.module import BasicBlock, Function, GlobalAlias, GlobalValue, GlobalVariable
from difftest.ir.types import VectorType
from difftest.ir.values import Value
from difftest.semantics.concrete import images
from difftest.semantics.concrete.bytewise import ZEROS, uninitialised
from difftest.semantics.concrete.effects import captures
from difftest.semantics.concrete.events import Observer
from difftest.semantics.concrete.guard import Guard
from difftest.semantics.concrete.loops import is_trap
from difftest.semantics.concrete.memory import Image, Memory
from difftest.semantics.concrete.program import INTERNAL, REPLACEABLE, Program
from difftest.semantics.concrete.values import (
    NULL,
    Block,
    Datum,
    Fuzzy,
    Pointer,
    Settled,
    TooLong,
    Undecided,
    UndefinedBehaviour,
    Unmodelled,
)
from difftest.semantics.concrete.world import World

MAX_STEPS: Final = 20_000
"""On top of one step for each of the function's instructions."""
MAX_CALL_DEPTH: Final = 40
_MAX_PERIOD: Final = 2000
"""The steps for which a run that has had its time is watched for a state that comes back."""

_LITERALS: Final = frozenset((ConstantInt, ConstantFloat, ConstantZero, Poison))

Handler: TypeAlias = Callable[["Machine", Any], Datum]
"""Carries out an instruction, or a constant expression. That of a terminator returns the next block."""

Intrinsic: TypeAlias = Callable[["Machine", CallBase, list[Datum]], Datum]
"""Carries out a call, given the values of its arguments."""


class Endless(Exception):
    """The run can go round a loop for ever, doing nothing that the outside sees."""


def _is_literal(value: Value) -> bool:
    if value.__class__ is ConstantAggregate and value.type.__class__ is VectorType:
        return _LITERALS.issuperset(map(type, value.operands))
    return value.__class__ in _LITERALS and not value.type.is_scalable


class Registers(dict[Value, Datum]):
    """The values of one call. Constants are evaluated when first read."""

    __slots__ = ("lasting", "machine")
    machine: Machine
    lasting: dict[Value, Datum]
    """Those of the function's constants that are the same in every run."""

    def __missing__(self, value: Value) -> Datum:
        result = self[value] = self.machine.constant(value)
        if _is_literal(value):
            self.lasting[value] = result
        return result


class Machine:
    observer: Observer
    max_steps = MAX_STEPS
    steps = depth = births = picks = 0
    instruction: Instruction | None = None
    """The one at which the run ended."""
    last_values: Mapping[Value, Datum] = MappingProxyType({})
    """Those of the call that ended last."""
    route: Sequence[int] = ()
    """In the source: which way to go at each of the first forks."""
    leeway = ""
    """Why this run is only one of many that the LangRef allows. A difference then means nothing."""
    last_stop = ""
    """The decision by which the latest callee that need not return would not."""
    has_had_effect = False
    frailty = ""
    """Why the target may have undef or poison where this run has not."""
    flushes_denormals: frozenset[str] = frozenset()
    has_loose_maths = False
    """By the attributes of any function that it has entered."""
    varargs: Block | None = None
    """Those of the running call, unless it is the outermost."""
    watch: Callable[[Instruction, Datum], Datum] | None = None
    """For an experiment: sees each result, and returns the one to use."""
    _watched: tuple[object, ...] | None = None

    def __init__(self, program: Program, world: World, *, is_source: bool) -> None:
        self.program = program
        self.world = world
        self.is_source = is_source
        self.shapes = world.shapes
        self.memory = Memory(world, is_source, self._initialiser)
        # The LangRef fills the padding of a stored aggregate with undef; some transformations take poison.
        self.memory.poisons_padding = is_source and not program.intraprocedural
        self.guard = None if program.intraprocedural else Guard(self.memory)
        self.values = self._registers(None)
        self.locals: list[Block] = []
        self.reached: set[BasicBlock] = set()
        self.handlers = program.handlers
        """An experiment may give some opcodes another meaning."""
        self.forks: list[int] = []
        """How many ways there were at each fork so far."""
        self.doubts: dict[str, None] = {}
        """What it met that LLVM knows more about than the referee."""
        self.calculations: dict[int, tuple[Any, ...]] = {}
        """The operation that last gave each float."""
        self.approximations: set[str] = set()

    def _registers(self, function: Function | None) -> Registers:
        lasting = self.program.literals[function]
        registers = Registers(lasting)
        registers.machine, registers.lasting = self, lasting
        return registers

    def pick(self, value: Datum) -> Datum:
        """One of the integers that a scalar with undef bits can be."""
        if value.__class__ is int:
            return value
        return value.bits | self.choose(value.undef)

    def choose(self, mask: int) -> int:
        """In the target: any of these bits."""
        self.picks += 1
        return self.world.pick(self.picks, mask)

    def fork(self, ways: int, use: str) -> int:
        """In the source: one of several ways on, all of which are run in turn."""
        if not self.guard:
            raise Undecided(f"{use} is a value that the referee cannot predict")
        self.forks.append(ways)
        return self.route[len(self.forks) - 1] if len(self.forks) <= len(self.route) else 0

    def note_capture(self, pointer: Pointer) -> None:
        """Its address gets out. Whether that breaks a promise depends on what becomes of it."""
        grants = self.guard.grants_of(pointer) if self.guard and self.is_source else []
        if any("address" not in captures(grant.attributes, by_returning=True) for grant in grants):
            self.doubts["a pointer that is not to be captured, and may be"] = None

    def new_local(self, name: str, size: int, align: int) -> Block:
        self.births += 1
        return Block(name, size, align, True, True, False, self.births)

    def require_defined(self, value: Datum, use: str) -> None:
        """For operands such as a branch's condition."""
        if value.__class__ is Settled:
            raise Undecided(f"{use} is a value that the referee cannot predict")
        if value.__class__ is Fuzzy:
            raise UndefinedBehaviour(f"{use} is undef or poison", value)

    def call(self, function: Function, arguments: list[Datum]) -> Datum:
        """Run the body, and return what it returns."""
        if self.depth >= MAX_CALL_DEPTH:
            raise Undecided("deep recursion")
        caller, first_local = self.values, len(self.locals)
        self.values = values = self._registers(function)
        values.update(zip(function.arguments, arguments))  # noqa: B905 (the keyword is slow)
        self.depth += 1
        try:
            return self._run(function.blocks[0])
        finally:
            self.depth -= 1
            self.last_values, self.values = values, caller
            if len(self.locals) > first_local:
                self.memory.dead.update(self.locals[first_local:])
                del self.locals[first_local:]

    def _run(self, block: BasicBlock) -> Datum:
        values, handlers, watch = self.values, self.handlers, self.watch
        reach = self.reached.add
        instruction: Any = block.first
        try:
            while True:
                steps = 1
                reach(block)
                last: Any = block.last
                while instruction is not last:
                    result = handlers[instruction.opcode](self, instruction)
                    values[instruction] = watch(instruction, result) if watch else result
                    instruction = instruction.next
                    steps += 1
                self.steps += steps
                if self.steps > self.max_steps:
                    self._overrun(block)
                if instruction.opcode == "ret":
                    self.instruction = instruction
                    return values[instruction.operands[0]] if instruction.operands else None
                previous, block = block, handlers[instruction.opcode](self, instruction)
                instruction = block.first
                if instruction.__class__ is Phi:
                    instruction = self._enter(block, previous)
        except UndefinedBehaviour as error:  # The culprit is in the innermost callee.
            self.instruction = vars(error).setdefault("culprit", instruction)
            raise
        except Exception:
            self.instruction = instruction
            raise

    def _overrun(self, block: BasicBlock) -> None:
        if not self.guard or self.steps > self.max_steps + _MAX_PERIOD:
            if self.guard and not self.is_source and is_trap(block):
                raise Endless
            raise TooLong
        if self._watched is None or self._watched[0] is block:
            written = {each: dict(pages) for each, pages in self.memory.written.items()}
            progress = (
                self.observer.count,
                len(self.observer.accesses),
                self.depth,
                self.births,
                len(self.forks),
            )
            state = block, progress, dict(self.values), written
            if state == self._watched:
                raise Endless
            self._watched = self._watched or state

    def _enter(self, block: BasicBlock, previous: BasicBlock) -> Instruction | None:
        """Give the phis their values, all at once. Returns the instruction after them."""
        values, edge = self.values, self.program.plans.get((previous, block))
        if edge is None:
            phis = block.phis
            edge = self.program.plans[previous, block] = phis, [phi.value_from(previous) for phi in phis]
        phis = edge[0]
        for index, value in enumerate([values[each] for each in edge[1]]):
            phi = phis[index]
            values[phi] = value
            if phi.flags:
                values[phi] = self.handlers["phi"](self, phi)
            if self.watch:
                values[phi] = self.watch(phi, values[phi])
        return phis[-1].next

    def constant(self, value: Any) -> Datum:
        kind = value.__class__
        if kind is ConstantInt or kind is ConstantFloat:
            return value.value if kind is ConstantInt else value.bits
        if kind is GlobalVariable or kind is Function:
            return self._global(value)
        match value:
            case Undef():
                shape = self.shapes[value.type]
                return shape.poison() if isinstance(value, Poison) else shape.undef()
            case ConstantZero():
                return self.shapes[value.type].zero()
            case ConstantAggregate():
                return [x.value if x.__class__ is ConstantInt else self.values[x] for x in value.operands]
            case ConstantString():
                return list(value.data)
            case ConstantSplat():
                return [self.values[value.operands[0]]] * self.shapes[value.type].count
            case ConstantExpr() if value.opcode in self.handlers:
                return self.handlers[value.opcode](self, value)
            case GlobalAlias() if value.keyword == "alias":
                return self.values[value.operands[0]]
            case GlobalValue():
                return self._global(value)
            case GlobalReference():
                return self.values[value.operands[0]]
            case BlockAddress():
                return self.label(*value.operands)
            case MetadataAsValue():
                return 0
            case Instruction():
                raise Undecided("a value is used before it is defined")
        raise Unmodelled(f"a constant of kind {getattr(value, 'opcode', type(value).__name__)}")

    def label(self, function: Value, block: Value) -> Pointer:
        """The address of a block. An unnamed one is known by its place among those whose address is taken."""
        assert isinstance(function, Function)
        taken = (b for b in function.blocks if any(isinstance(user, BlockAddress) for user in b.users))
        name = block.name or next((index for index, other in enumerate(taken) if other is block), None)
        return Pointer(self.world.add(Block(f"blockaddress({function.name}, {name})", 0, 1)), 0)

    def _global(self, value: GlobalValue) -> Pointer:
        block, world = self.program.describe(value, self.shapes), self.world
        if (
            self.guard
            and value.linkage == "extern_weak"
            and world.decide(f"{block.name} is null", (False, True))
        ):
            return NULL
        known = world.add(block)
        if known.size != block.size and value.linkage in INTERNAL and self.guard:
            block.name += " (changed)"
            known = world.add(block)
        if known.size != block.size or known.align < block.align:
            raise Unmodelled("a global changed its size or alignment")
        return Pointer(known, 0)

    def _initialiser(self, block: Block) -> Image | None:
        """None if the object could hold anything."""
        variable = self.program.globals.get(block.name.removesuffix(" (changed)"))
        if not isinstance(variable, GlobalVariable) or variable.initializer is None:
            return None
        if variable.externally_initialized or variable.linkage in REPLACEABLE:
            return None
        if not variable.is_constant and not block.is_private and self.world.has_changed(block.name, variable):
            return None
        value, shape = variable.initializer, self.shapes[variable.value_type]
        if shape.size > images.LARGE:
            return partial(images.part_of, self.memory, self.values.__getitem__, value)
        if isinstance(value, ConstantZero) and shape.scalar_count > 64:
            return ZEROS
        if isinstance(value, ConstantString) and len(value.data) == shape.size:
            return self.memory.literal(value.data)
        self.memory.spend(block.size >> 6)
        data = self.memory.encode(shape, self.values[value])
        return self.memory.splice(uninitialised(block.size), block.size, 0, shape.size, data)
