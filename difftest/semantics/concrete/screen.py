"""Many inputs at little cost, for two functions that compute from their arguments, read nothing and end.

Nearly all the cost of running a small function goes on the world around it. Here the inputs are drawn in
bulk, two machines serve them all, and stores and calls are only noted. So a screen refutes nothing itself:
what looks wrong is handed to the search.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator
from functools import cache, lru_cache
from random import Random
from typing import Any, Final, TypeAlias

from difftest.ir.calls import Call
from difftest.ir.instructions import FLOAT_OPCODES, INTEGER_OPCODES, Instruction, Store
from difftest.ir.module import BasicBlock, Function
from difftest.ir.types import PTR, VOID, FloatType, IntType, Type
from difftest.semantics.concrete import calls, integers, intrinsics, maths
from difftest.semantics.concrete.columns import Columns
from difftest.semantics.concrete.likeness import Likeness
from difftest.semantics.concrete.machine import Machine
from difftest.semantics.concrete.plans import entry_plan
from difftest.semantics.concrete.program import ROOMY, Program
from difftest.semantics.concrete.recipes import Hints
from difftest.semantics.concrete.shapes import Shape
from difftest.semantics.concrete.values import (
    POISON,
    Datum,
    Fuzzy,
    Pointer,
    Undecided,
    UndefinedBehaviour,
    signed,
)
from difftest.semantics.concrete.world import World, may_be_poison, plain
from difftest.semantics.inputs import Input

_Outputs: TypeAlias = dict[tuple[object, Type], Datum]

_ON_NUMBERS: Final = frozenset(
    (
        *INTEGER_OPCODES,
        *FLOAT_OPCODES,
        *("trunc", "zext", "sext", "fptrunc", "fpext", "fptoui", "fptosi", "uitofp", "sitofp", "bitcast"),
        *("icmp", "fcmp", "fneg", "freeze", "select", "phi", "br", "switch", "ret", "unreachable"),
        *("extractelement", "insertelement", "shufflevector", "extractvalue", "insertvalue"),
    )
)
_ARITHMETIC: Final = frozenset((*integers.INTRINSICS, *maths.INTRINSICS, "assume"))
_MOST_LANES: Final = 64
_MOST_EXCUSED: Final = 3


def suits(function: Function) -> bool:
    result = function.function_type.result
    if not (result is VOID or _is_numeric(result)):
        return False
    if not all(each.type is PTR or _is_numeric(each.type) for each in function.arguments):
        return False
    seen: set[BasicBlock] = set()
    for block in function.blocks:
        seen.add(block)
        if not seen.isdisjoint(block.successors) or not all(map(_reads_nothing, block)):
            return False
    return True


def _reads_nothing(instruction: Instruction) -> bool:
    if instruction.opcode in _ON_NUMBERS or instruction.opcode == "getelementptr":
        return not instruction.type.is_scalable
    if isinstance(instruction, Store):
        return _is_numeric(instruction.value.type)
    if (
        not isinstance(instruction, Call)
        or instruction.bundles
        or not (callee := instruction.called_function)
    ):
        return False
    is_sink = instruction.type is VOID and not callee.blocks and not callee.name.startswith("llvm.")
    return (is_sink or _is_arithmetic(callee.name)) and all(
        _is_numeric(x.type) for x in instruction.arguments
    )


@lru_cache(maxsize=256)
def _is_numeric(type: Type) -> bool:
    is_short = not type.is_scalable and getattr(type, "count", 1) <= _MOST_LANES
    return is_short and isinstance(type.scalar, IntType | FloatType)


@cache
def _is_arithmetic(name: str) -> bool:
    family = intrinsics.family_of(name) if name.startswith("llvm.") else ""
    return family in _ARITHMETIC or family.startswith("vector.reduce.") or family.endswith(".with.overflow")


class _Chooser(World):
    """Settles what the target leaves open, anew for each input."""

    random: Random

    def pick(self, count: int, mask: int) -> int:
        choice = self.random.choice((0, mask, self.random.getrandbits(mask.bit_length()) & mask))
        self.facts[f"choice {count}"] = choice
        return choice


class _Side:
    def __init__(self, program: Program, function: Function, world: World, *, is_source: bool) -> None:
        self._function, plan = function, entry_plan(program, function)
        self.machine = machine = Machine(program, world, is_source=is_source)
        machine.max_steps = sys.maxsize  # There is no loop.
        machine.handlers = {**program.handlers, "store": self._store, "call": self._call}
        machine.flushes_denormals, machine.has_loose_maths = plan.flushes_denormals, plan.has_loose_maths
        self.has_promises = bool(plan.returned) or "noreturn" in plan.function
        """Of those that only a proper run checks."""
        self._outputs: _Outputs = {}

    def run(self, arguments: list[Datum]) -> _Outputs:
        """What it returns, stores and passes on, each under its place and type."""
        machine, function = self.machine, self._function
        outputs: _Outputs = {}
        self._outputs = outputs
        machine.steps = machine.picks = 0
        machine.leeway = ""
        machine.calculations.clear()
        machine.reached.clear()
        outputs[None, function.function_type.result] = calls.enter(machine, function, arguments, framed=False)
        return outputs

    def _store(self, machine: Machine, store: Store) -> None:
        value, pointer = store.operands
        place = machine.values[pointer]
        if place.__class__ is not Pointer:
            raise UndefinedBehaviour("a store to an address that is undef or poison")
        self._outputs[place[:2], value.type] = machine.values[value]

    def _call(self, machine: Machine, call: Call) -> Datum:
        if call.type is not VOID or _is_arithmetic(call.callee_name):
            return calls.call(machine, call)
        self.has_promises = True
        for argument in call.arguments:
            self._outputs[len(self._outputs), argument.type] = machine.values[argument]
        return None


class Screen:
    def __init__(self, hints: Hints, source: Function, target: Function) -> None:
        self.agreed = 0
        """On how many inputs, of those that gave the source a result that is not poison."""
        self.reached: set[BasicBlock] = set()
        self.is_complete = False
        """Whether every input was tried, and nearly all could be compared."""
        self._arguments, self._result, self._random = source.arguments, source.function_type.result, Random(0)
        self._columns = Columns(hints, self._random)
        self._names = [f"%{each.name or each.index}" for each in source.arguments]
        pointers = (
            name for name, each in zip(self._names, source.arguments, strict=True) if each.type is PTR
        )
        self._objects = {f"*{name}": {"size": ROOMY, "align": 64} for name in pointers}
        self._world = _Chooser(hints.source.shapes(1), Input(objects=self._objects))
        self._world.random = self._random
        self._source = _Side(hints.source, source, self._world, is_source=True)
        self._target = _Side(hints.target, target, self._world, is_source=False)
        self._likeness = Likeness(self._source.machine.memory, self._target.machine.memory, True)
        self._outcomes: set[tuple[object, int]] = set()

    @property
    def is_exact(self) -> bool:
        """Whether an input that agreed here would agree in a proper run."""
        return not (self._world.blocks or self._source.has_promises or self._target.has_promises)

    def suspects(self, count: int) -> Iterator[Input]:
        """Of `count` inputs, those on which the target seems to differ."""
        excused = 0
        for row in self._rows(count):
            self._world.facts.clear()
            try:
                if self._differs(row):
                    values = dict(zip(self._names, map(plain, row), strict=True))
                    yield Input(values | self._world.facts, self._objects)
            except Undecided:
                excused += 1
                if excused > _MOST_EXCUSED:
                    return
        self.is_complete = not self._world.shapes.uses_vscale

    def _rows(self, count: int) -> Iterator[list[Datum]]:
        shapes = [self._world.shapes[each.type] for each in self._arguments]
        columns = [
            [Pointer(self._world.blocks[f"*{name}"], 0)] * count
            if shape.is_pointer
            else self._columns.draw(shape, argument.attributes, count)
            for name, shape, argument in zip(self._names, shapes, self._arguments, strict=True)
        ]
        exposed = [x.index for x in self._arguments if x.type is not PTR and may_be_poison(x.attributes)]
        previous: list[Datum] = []
        for number, drawn in enumerate(zip(*columns, strict=True) if columns else [()]):
            row = list(drawn)
            if number % 4 == 3 and exposed:
                turn, victim = divmod(number // 4, len(exposed))
                row[exposed[victim]] = self._spoilt(shapes[exposed[victim]], row[exposed[victim]], turn)
            elif number % 4 == 1:
                row = self._turned(previous, shapes) or row
            yield row
            previous = row

    def _differs(self, row: list[Datum]) -> bool:
        source, target = self._source.machine, self._target.machine
        try:
            wanted = self._source.run(row)
        except UndefinedBehaviour:
            return False
        try:
            actual = self._target.run(row)
        except UndefinedBehaviour:
            return True
        if wanted != actual:
            if wanted.keys() != actual.keys():
                raise Undecided("the outputs have changed their form")
            for key, value in wanted.items():
                if value != actual[key] and self._likeness.compare(source.shapes[key[1]], value, actual[key]):
                    if source.leeway or target.leeway:
                        raise Undecided(source.leeway or target.leeway)
                    return True
        self.agreed += wanted.get((None, self._result)) is not POISON
        self.reached |= target.reached
        return False

    def _spoilt(self, shape: Shape, value: Datum, turn: int) -> Datum:
        """Poison or undef; in a vector, in all lanes or in one."""
        spoiler = Fuzzy(0, shape.lane.mask) if turn % 3 == 2 else POISON
        if not shape.is_vector:
            return spoiler
        at = self._random.randrange(shape.count)
        return [*value[:at], spoiler, *value[at + 1 :]] if turn % 3 else [spoiler] * shape.count

    def _turned(self, row: list[Datum], shapes: list[Shape]) -> list[Datum] | None:
        """The last input, moved so that a comparison that has only come out one way may go the other."""
        tests: list[Any] = []
        values: Any
        for values in (self._source.machine.last_values, self._target.machine.last_values):
            for test, outcome in values.items():
                if outcome.__class__ is int and getattr(test, "opcode", "") == "icmp":
                    self._outcomes.add((test, outcome))
                    sides = [values[operand] for operand in test.operands]
                    if (test, 1 - outcome) not in self._outcomes and {*map(type, sides)} == {int}:
                        tests.append((sides, test.operands[0].type.bits))
        movable = [at for at, value in enumerate(row) if value.__class__ is int]
        if not tests or not movable:
            return None
        random = self._random
        sides, width = random.choice(tests)
        at = random.choice([at for at in movable if row[at] in sides] or movable)
        own, other = sides[::-1] if row[at] == sides[1] else sides
        moved = row[at] + signed(other, width) - signed(own, width) + random.choice((0, 0, 1, -1))
        return [*row[:at], moved & shapes[at].mask, *row[at + 1 :]]
