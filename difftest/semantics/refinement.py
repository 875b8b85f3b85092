"""The refinement check: run the source on several inputs, then hold a target to what it did."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Final, NamedTuple

from difftest.ir.constants import ConstantInt
from difftest.ir.instructions import Instruction
from difftest.ir.module import Function, Module
from difftest.semantics import interpreter
from difftest.semantics.display import show
from difftest.semantics.machine import MAX_STEPS, Machine, Program
from difftest.semantics.observations import Checker, Difference, Recorder, Symptom
from difftest.semantics.values import (
    Datum,
    Fuzzy,
    Pointer,
    Undecided,
    UndefinedBehaviour,
    has_poison,
    scalars,
)
from difftest.semantics.world import World, may_be_poison


class Effort(NamedTuple):
    """How many inputs to try. The same numbered inputs come first whatever the effort.

    A smaller function gets more of them, so one that is being reduced keeps its counterexample.
    """

    least: int
    """Usable inputs to find whatever they cost. One more, with poison, if an argument may be poison."""
    tries: int
    steps: int
    """Beyond the least, inputs are tried until the source has run this many instructions."""


QUICK: Final = Effort(least=2, tries=8, steps=80)
CAREFUL: Final = Effort(least=4, tries=24, steps=2000)
THOROUGH: Final = Effort(least=8, tries=800, steps=200_000)
_MAX_WASTED_STEPS: Final = MAX_STEPS


def load(module: Module, *, intraprocedural: bool, like: Program | None = None) -> Program:
    """`intraprocedural` is for a transformation that neither looks into callees nor knows them by name."""
    return Program(module, interpreter.HANDLERS, intraprocedural, like)


@dataclass
class Run:
    """One input on which the source is well defined, and what it did."""

    machine: Machine
    record: Recorder
    arguments: list[Datum]


def fingerprint(instruction: Instruction) -> tuple[str, frozenset[str], str]:
    """The same for an instruction that a transformation has left alone."""
    return instruction.opcode, instruction.flags, instruction.name


class Baseline:
    """The runs of a source function. Once this is built, the function's body may be changed."""

    def __init__(self, program: Program, function: Function, effort: Effort) -> None:
        self.program = program
        self.function = function
        self.runs: list[Run] = []
        self.obstacles: Counter[str] = Counter()
        """Why other inputs were of no use."""
        instructions = list(function.instructions())
        self.fingerprints = set(map(fingerprint, instructions))
        self._max_steps = MAX_STEPS + len(instructions)
        hints, steps = _hints(instructions), 0
        least = effort.least + any(map(may_be_poison, function.arguments))
        for number in range(effort.tries):
            steps += self._try(World(number, hints))
            if steps >= effort.steps + (0 if len(self.runs) >= least else _MAX_WASTED_STEPS):
                break

    def _try(self, world: World) -> int:
        """Returns the steps taken."""
        machine = Machine(self.program, world, self._vscale(world.number), is_source=True)
        machine.max_steps = self._max_steps
        record = machine.observer = Recorder(machine)
        try:
            arguments = [world.argument(argument, machine.shapes) for argument in self.function.arguments]
            interpreter.run(machine, self.function, arguments)
        except UndefinedBehaviour as error:
            self.obstacles[f"the source has undefined behaviour: {error.reason}"] += 1
        except Undecided as error:
            self.obstacles[str(error)] += 1
        else:
            self.runs.append(Run(machine, record, arguments))
        return machine.steps + machine.memory.work // 16

    def _vscale(self, number: int) -> int:
        declared = self.function.attributes.function.get("vscale_range")
        bounds = [int(bound) for bound in str(declared or "1,16").split(",")]
        least, greatest = bounds[0], bounds[-1] or 16
        if not self.program.shapes(least).uses_vscale:
            return least
        return min(least << number % 3, greatest)

    def show_arguments(self, run: Run) -> list[str]:
        shapes = run.machine.shapes
        return [
            show(shapes[x.type], value)
            for x, value in zip(self.function.arguments, run.arguments, strict=True)
        ]

    def constant_arguments(self, run: Run) -> list[str | None]:
        """As IR text; None for those that point to an object."""
        return [
            None if any(isinstance(part, Pointer) and part.block for part in scalars(value)) else text
            for text, value in zip(self.show_arguments(run), run.arguments, strict=True)
        ]


def _hints(instructions: list[Instruction]) -> list[int]:
    """The numbers that the code compares with, near which its behaviour changes."""
    tests = (instruction for instruction in instructions if instruction.opcode in ("icmp", "switch"))
    return sorted({x.signed for test in tests for x in test.operands if isinstance(x, ConstantInt)})


@dataclass
class Trial:
    """A target function, to be run on one of the source's inputs."""

    baseline: Baseline
    run: Run
    program: Program
    function: Function

    def compare(self, prepare: Callable[[Machine], None] | None = None) -> Difference | None:
        """None if the target refines the source here. Raises `Undecided`."""
        source = self.run.machine
        machine = Machine(self.program, source.world, source.shapes.vscale, is_source=False)
        machine.max_steps = MAX_STEPS + 20 * source.steps
        machine.observer = Checker(machine, self.run.record)
        if prepare:
            prepare(machine)
        try:
            interpreter.run(machine, self.function, self.run.arguments)
        except Difference as difference:
            return difference
        except UndefinedBehaviour as error:
            symptom = Symptom.UNDEFINED_BEHAVIOUR
            if any(isinstance(part, Fuzzy) for part in scalars(error.value)):
                symptom = Symptom.POISON if has_poison(error.value) else Symptom.UNDEF
            actual = f"undefined behaviour: {error.reason}"
            return Difference(symptom, "the outcome", "well defined", actual, machine.instruction)
        return None


class Comparison:
    """A target function against all the runs of a baseline."""

    def __init__(self, baseline: Baseline, program: Program, function: Function) -> None:
        self.judged = 0
        self.failures: list[tuple[Trial, Difference]] = []
        self.obstacles = Counter(baseline.obstacles)
        for trial in self._trials(baseline, program, function):
            try:
                difference = trial.compare()
            except Undecided as error:
                self.obstacles[str(error)] += 1
                continue
            self.judged += 1
            if difference:
                self.failures.append((trial, difference))

    def _trials(self, baseline: Baseline, program: Program, function: Function) -> Iterator[Trial]:
        if baseline.function.function_type.text != function.function_type.text:
            self.obstacles = Counter(["the two functions have different types"])
        elif baseline.program.module.layout.text != program.module.layout.text:
            self.obstacles = Counter(["the two modules have different data layouts"])
        else:
            yield from (Trial(baseline, run, program, function) for run in baseline.runs)

    @property
    def obstacle(self) -> str:
        """The commonest reason for which an input could not be judged."""
        return self.obstacles.most_common(1)[0][0]


def describe(trial: Trial, difference: Difference, names: tuple[str, str] = ("source", "target")) -> str:
    """A counterexample: the arguments and both outcomes."""
    baseline, machine = trial.baseline, trial.run.machine
    arguments = ", ".join(baseline.show_arguments(trial.run))
    call = f"{baseline.program.names[baseline.function]}({arguments})"
    if machine.shapes.uses_vscale:
        call += f" with vscale {machine.shapes.vscale}"
    width = max(map(len, names)) + 1
    outcomes = zip(names, (difference.expected, difference.actual), strict=True)
    return "\n".join(
        [f"{call} differs in {difference.place}", *(f"  {n + ':':{width}} {x}" for n, x in outcomes)]
    )
