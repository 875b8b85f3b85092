"""The refinement check: run the source on an input, then hold a target to what it did."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Final

from difftest.ir.calls import CallBase
from difftest.ir.constants import ConstantInt
from difftest.ir.instructions import Instruction
from difftest.ir.module import BasicBlock, Function, Module
from difftest.semantics.concrete import effects, interpreter, silent
from difftest.semantics.concrete.display import show
from difftest.semantics.concrete.events import Difference, Symptom
from difftest.semantics.concrete.intrinsics import family_of
from difftest.semantics.concrete.machine import MAX_STEPS, Machine
from difftest.semantics.concrete.numbered import NumberedWorld
from difftest.semantics.concrete.observations import Checker, Recorder
from difftest.semantics.concrete.program import Program
from difftest.semantics.concrete.values import (
    Datum,
    Fuzzy,
    Pointer,
    Undecided,
    UndefinedBehaviour,
    has_poison,
    scalars,
)
from difftest.semantics.concrete.world import World, may_be_poison
from difftest.semantics.judgements import Counterexample, Effort

NEVER_DEFINED: Final = "the source has undefined behaviour"
_MAX_WASTED_STEPS: Final = MAX_STEPS


def load(module: Module, *, intraprocedural: bool, like: Program | None = None) -> Program:
    """`intraprocedural` is for a transformation that neither looks into callees nor knows them by name."""
    return Program(module, interpreter.HANDLERS, intraprocedural, like)


@dataclass
class Run:
    """The source on one input."""

    machine: Machine
    record: Recorder
    arguments: list[Datum] = field(default_factory=list)

    @property
    def cost(self) -> int:
        return self.machine.steps + self.machine.memory.work // 16

    @property
    def is_whole(self) -> bool:
        """Whether it ended of its own accord, and not because a callee chose to stop it or to throw."""
        return not any(key.endswith(silent.FATE) and fate for key, fate in self.machine.world.facts.items())


fingerprint: Final = attrgetter("opcode", "flags", "name")
"""The same for an instruction that a transformation has left alone."""


class Baseline:
    """A source function, and those of its runs that are to serve every target."""

    def __init__(self, program: Program, function: Function) -> None:
        self.program = program
        self.function = function
        self.runs: list[Run] = []
        self.obstacles: Counter[str] = Counter()
        """Why other inputs were of no use."""
        self.fingerprints: set[object] = set()

    def run_ahead(self, effort: Effort) -> None:
        """On numbered inputs. After this the function's body may be changed."""
        instructions = list(self.function.instructions())
        self.fingerprints = set(map(fingerprint, instructions))
        hints, steps = _hints(instructions), 0
        least = effort.least + any(may_be_poison(argument.attributes) for argument in self.function.arguments)
        for number in range(effort.tries):
            world = NumberedWorld(self.program.shapes(self._vscale(number)), number, hints)
            run = self.start(world, MAX_STEPS + len(instructions))
            try:
                self.finish(run)
                self.runs.append(run)
            except (UndefinedBehaviour, Undecided) as error:
                self.obstacles[_explain(error)] += 1
            steps += run.cost
            if steps >= effort.steps + (0 if len(self.runs) >= least else _MAX_WASTED_STEPS):
                break

    def start(self, world: World, max_steps: int, route: Sequence[int] = ()) -> Run:
        machine = Machine(self.program, world, is_source=True)
        machine.max_steps, machine.route = max_steps, route
        machine.observer = record = Recorder(machine)
        return Run(machine, record)

    def finish(self, run: Run) -> None:
        """Raises `UndefinedBehaviour` or `Undecided`."""
        run.arguments = list(map(run.machine.world.argument, self.function.arguments))
        interpreter.run(run.machine, self.function, run.arguments)

    def _vscale(self, number: int) -> int:
        least, greatest = effects.vscale_range(self.function.attributes.function)
        return min(least << number % 3, greatest) if self.program.shapes(least).uses_vscale else least


def _explain(error: Exception) -> str:
    return f"{NEVER_DEFINED}: {error}" if isinstance(error, UndefinedBehaviour) else str(error)


def mismatch(baseline: Baseline, program: Program, function: Function) -> str:
    """Why the two cannot be given the same inputs, if they cannot."""
    if baseline.function.function_type.text != function.function_type.text:
        return "the two functions have different types"
    if baseline.program.module.layout.text != program.module.layout.text:
        return "the two modules have different data layouts"
    return ""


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
        machine = self.machine = Machine(self.program, source.world, is_source=False)
        machine.max_steps = MAX_STEPS + 20 * self.run.cost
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
        if source.has_had_effect and not machine.has_had_effect and self.run.record.events[-1].is_return:
            return Difference(
                Symptom.CALLS, "the calls to @llvm.sideeffect", "some", "none", machine.instruction
            )
        return None

    def counterexample(self, difference: Difference) -> Counterexample:
        baseline, values, shapes = self.baseline, self.run.arguments, self.run.machine.shapes
        parameters = zip(baseline.function.arguments, values, strict=True)
        arguments = [show(shapes[parameter.type], value) for parameter, value in parameters]
        constants = [
            None if any(isinstance(part, Pointer) and part.block for part in scalars(value)) else text
            for text, value in zip(arguments, values, strict=True)
        ]
        call = f"{baseline.program.names[baseline.function]}({', '.join(arguments)})"
        if shapes.uses_vscale:
            call += f" with vscale {shapes.vscale}"
        outcomes = difference.symptom, difference.place, difference.expected, difference.actual
        world = self.run.machine.world
        setting = [] if self.program.intraprocedural else list(world.describe())
        culprit = difference.instruction
        block = culprit.parent.name if culprit and culprit.parent else ""
        return Counterexample(
            call, arguments, constants, *outcomes, _kind(culprit), world.as_input(), setting, block
        )


def _kind(instruction: Instruction | None) -> str:
    if isinstance(instruction, CallBase) and instruction.callee_name.startswith("llvm."):
        return f"llvm.{family_of(instruction.callee_name)}"
    return instruction.opcode if instruction else ""


class Comparison:
    """What has come of holding a target function to a baseline."""

    def __init__(self, baseline: Baseline, program: Program, function: Function) -> None:
        self.baseline, self.program, self.function = baseline, program, function
        self.judged = 0
        self.reached: set[BasicBlock] = set()
        self.failures: list[tuple[Trial, Difference]] = []
        self.refutation: tuple[Trial, Difference] | None = None
        self.untrusted: tuple[Trial, Difference, str] | None = None
        """A difference, and what it may be due to."""
        self.obstacles = Counter(baseline.obstacles)
        self.veto = ""
        """Why the target cannot be passed, however many inputs agree."""
        self.is_vacuous = False
        """Whether both functions are undefined on every input."""

    def explore(self) -> None:
        """On the baseline's own runs."""
        self.veto = mismatch(self.baseline, self.program, self.function)
        for run in () if self.veto else self.baseline.runs:
            trial = Trial(self.baseline, run, self.program, self.function)
            try:
                difference = trial.compare()
            except Undecided as error:
                self.note(error)
                continue
            self.judged += 1
            self.reached |= trial.machine.reached
            if difference:
                self.failures.append((trial, difference))
        self.refutation = next(iter(self.failures), None)

    def note(self, error: Exception) -> None:
        self.obstacles[_explain(error)] += 1

    @property
    def obstacle(self) -> str:
        """The commonest reason for which an input could not be judged."""
        return self.obstacles.most_common(1)[0][0] if self.obstacles else "no input ran to the end"
