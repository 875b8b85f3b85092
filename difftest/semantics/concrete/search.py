"""The search for an input on which the target differs, where callees are followed and promises bind.

Fresh worlds of every temper alternate with changes to worlds that reached new blocks. A change draws one
thing anew, or sets a number so that a comparison comes out the other way.
"""

from __future__ import annotations

from collections import Counter
from math import prod
from random import Random
from typing import Any, Final

from difftest.ir.instructions import Compare, Instruction
from difftest.ir.module import BasicBlock, Function
from difftest.semantics.concrete import doubts, effects, loops, screen, silent
from difftest.semantics.concrete.events import Difference, Symptom
from difftest.semantics.concrete.hostile import HostileWorld
from difftest.semantics.concrete.machine import Machine
from difftest.semantics.concrete.program import Program
from difftest.semantics.concrete.recipes import Hints, Recipe, Temper
from difftest.semantics.concrete.refinement import Baseline, Comparison, Run, Trial, mismatch
from difftest.semantics.concrete.survey import Survey
from difftest.semantics.concrete.values import (
    Pointer,
    TooLong,
    Undecided,
    UndefinedBehaviour,
    Unmodelled,
    signed,
)
from difftest.semantics.concrete.world import World
from difftest.semantics.inputs import Input
from difftest.semantics.judgements import Effort

TEMPERS: Final = (
    Temper(),
    Temper(memory=60, arguments=25, callees=50),
    Temper(aliasing=80, callees=70),
    Temper(arguments=100, memory=90, pointers=15, callees=30),
    Temper(arguments=30, memory=15, poison=35, callees=30),
    Temper(arguments=70, memory=60, pointers=50, aliasing=40, callees=60),
    Temper(memory=12, aliasing=50, pointers=10, callees=50),
)
_SCREENED_PER_WORLD: Final = 2
_MOST_SCREENED: Final = 48
"""A search with more effort than that is worth goes on to make worlds."""
_SMALL: Final = 20
"""Instructions. A larger function is screened on fewer inputs."""
_MAX_ROUTES: Final = 16
_FIRST_STEP_LIMIT: Final = 3000
_LONGEST_REPLAY: Final = 1_000_000
_MAX_DOUBTED: Final = 12
_MOST_EXCUSES: Final = 5
"""For each input that agrees. A block that has more does not count as tested."""


def _patience(effort: Effort) -> int:
    return min(3 * effort.steps, effort.steps + 100_000) + 10_000


def _as_number(value: Any) -> Any:
    return value.offset + (value.block.address if value.block else 0) if isinstance(value, Pointer) else value


class Search(Comparison):
    def __init__(self, baseline: Baseline, program: Program, function: Function, effort: Effort) -> None:
        super().__init__(baseline, program, function)
        self._effort, self._random = effort, Random(0)
        self._hints = Hints(baseline.program, program, (Survey(baseline.function), Survey(function)))
        self._size = self._hints.surveys[0].size
        self._most_steps = min(10 * effort.steps, 2 * effort.steps + 100_000) + 20_000
        """For one run."""
        self._limit = _FIRST_STEP_LIMIT + 2 * self._size
        self._steps = self._whole_runs = 0
        self._seen: set[object] = set()
        self._pool: list[tuple[HostileWorld, list[Machine]]] = []
        self._doomed: set[BasicBlock] = set()
        self._agreed: Counter[BasicBlock] = Counter()
        self._excused: Counter[BasicBlock] = Counter()
        """How often each block ran on an input that agreed, and on one that could not be judged."""
        self._excuse = ""
        self._suspect: tuple[Trial, Difference] | None = None
        self._doubted = 0

    def explore(self) -> None:
        if reason := mismatch(self.baseline, self.program, self.function):
            self.veto = reason
            return
        self._screen()
        effort, fresh, retry = self._effort, 0, None
        for number in range(0 if self.refutation or self.veto else 2 * effort.tries):
            if retry:
                recipe = retry
            elif self._pool and number >= 4 and number % 2:
                recipe = self._vary()
            else:
                recipe, fresh = Recipe(fresh, TEMPERS[fresh % len(TEMPERS)]), fresh + 1
            world = HostileWorld(self.baseline.program.shapes(self._vscale(recipe.seed)), recipe, self._hints)
            retry = self._try(world)
            is_only_input = not world.keys and not world.shapes.uses_vscale and not retry
            if (
                self.refutation
                or self.veto
                or self._doubted > _MAX_DOUBTED
                or is_only_input
                or self._is_enough(number + 1)
            ):
                break
        self._conclude()

    def _screen(self) -> None:
        """If that goes well, it takes the place of most worlds, or of all."""
        effort, source = self._effort, self.baseline.function
        if not (screen.suits(source) and screen.suits(self.function)):
            return
        worth = _SCREENED_PER_WORLD * effort.tries
        count = min(worth, _MOST_SCREENED, max(worth * _SMALL // self._size, effort.least))
        screening = screen.Screen(self._hints, source, self.function)
        for suspect in screening.suspects(count):
            self._try_input(suspect)
            if self.refutation or self.veto or self.untrusted or self._suspect:
                return
        has_covered = screening.agreed >= effort.least and screening.reached.issuperset(self.function.blocks)
        if screening.is_complete and has_covered and worth <= _MOST_SCREENED:
            self._effort = effort._replace(tries=0 if screening.is_exact else effort.least + 1)
            self.reached |= screening.reached
            if screening.is_exact:
                self.judged += screening.agreed
                self._whole_runs += screening.agreed

    @property
    def has_finished_a_run(self) -> bool:
        return self._whole_runs > 0

    def replay(self, given: Input, steps: int | None = None) -> None:
        self.veto = mismatch(self.baseline, self.program, self.function)
        self._limit = steps or max(self._limit, self._most_steps, _LONGEST_REPLAY)
        if not self.veto:
            self._try_input(given)

    def _try_input(self, given: Input) -> None:
        try:
            self._compare(*self._run_source(World(self.baseline.program.shapes(given.vscale), given)))
        except (UndefinedBehaviour, Undecided) as error:
            self.note(error)

    def _is_enough(self, tries: int) -> bool:
        """Too few inputs, or blocks that have not run, are worth more tries and steps."""
        effort = self._effort
        steps, least = self._steps, effort.least
        if not self._whole_runs:
            return steps >= _patience(effort) + 15_000
        if self._whole_runs < least:
            return steps >= self._most_steps + effort.steps
        if not self.reached.issuperset(self.function.blocks):
            return steps >= _patience(effort)
        has_variety = tries >= min(len(TEMPERS), 2 * least) or steps >= self._most_steps
        return tries >= effort.tries or (steps >= effort.steps and has_variety)

    def _vscale(self, seed: int) -> int:
        least, greatest = effects.vscale_range(self.baseline.function.attributes.function)
        return min(
            least << (4 if seed % 29 == 28 else 3 if seed % 13 == 12 else (1, 0, 2)[seed % 3]),
            greatest,
            max(least, 16),
        )

    def _run_source(self, world: World) -> tuple[list[Run], bool]:
        """A run for each way through the source's forks, and whether those are all the ways."""
        runs: list[Run] = []
        routes: list[list[int]] = [[]]
        while routes and len(runs) < _MAX_ROUTES:
            route = routes.pop()
            self._latest = run = self.baseline.start(world, self._limit, route)
            try:
                self.baseline.finish(run)
            finally:
                self._steps += run.cost
            runs.append(run)
            taken = route + [0] * (len(run.machine.forks) - len(route))
            for index in range(len(route), min(len(taken), len(route) + _MAX_ROUTES)):
                routes += [[*taken[:index], way] for way in range(1, run.machine.forks[index])]
        return runs, not routes

    def _try(self, world: HostileWorld) -> Recipe | None:
        """Returns the recipe to try next, if this run has shown how to do better."""
        try:
            runs, is_complete = self._run_source(world)
        except (UndefinedBehaviour, Undecided) as error:
            return self._learn(world, error)
        self._hints.spoilt.subtract(dict.fromkeys(world.wild, 2))
        if world.recipe.seed % 3 != 2:
            for block in world.blocks.values():
                block.start, block.size = block.used or (block.start, block.size)
        if trial := self._compare(runs, is_complete):
            self._keep(world, [trial.run.machine, trial.machine], is_usable=True)
            if not any(thing.startswith("poison") for thing in world.wild):  # Poison agrees with anything.
                self._agreed.update(trial.machine.reached)
        return None

    def _compare(self, runs: list[Run], is_complete: bool) -> Trial | None:
        """The target must do what one of the source's runs does. Returns the trial in which it did."""
        failures, obstacle = [], "" if is_complete else "too many choices that the source leaves open"
        for run in runs:
            trial = Trial(self.baseline, run, self.program, self.function)
            try:
                difference = trial.compare()
            except Undecided as error:
                obstacle = f"{error} in the target"
                if isinstance(error, Unmodelled | TooLong) and not run.machine.leeway and len(runs) == 1:
                    self.veto = (
                        str(error)
                        if isinstance(error, Unmodelled)
                        else "the target runs far longer than the source"
                    )
                continue
            finally:
                self._steps += trial.machine.steps // 2
            if difference is None:
                self.judged += 1
                self._whole_runs += run.is_whole
                self.reached |= trial.machine.reached
                return trial
            obstacle = obstacle or run.machine.leeway or trial.machine.leeway
            if difference.symptom in (Symptom.POISON, Symptom.UNDEF):
                obstacle = obstacle or run.machine.frailty
            failures.append((trial, difference))
        if obstacle:
            self.obstacles[obstacle] += 1
            self._excused.update(trial.machine.reached)
            self._excuse = obstacle
            if failures:
                self._suspect = failures[0]
            return None
        trial, difference = failures[0]
        self.judged += 1
        self.reached |= trial.machine.reached
        if reason := next(filter(None, (doubts.doubt(*failure) for failure in failures)), None):
            self._doubted += 1
            self.untrusted = self.untrusted or (trial, difference, reason)
        else:
            self.refutation = trial, difference
            self.failures.append(self.refutation)
        return None

    def _learn(self, world: HostileWorld, error: Exception) -> Recipe | None:
        self.note(error)
        run, recipe = self._latest, world.recipe
        machine = run.machine
        if isinstance(error, Unmodelled):
            self.veto = str(error)
        if self._whole_runs:
            self._hints.spoilt.update(world.wild)
        self._keep(world, [machine], is_usable=False)
        if isinstance(error, UndefinedBehaviour):
            site = machine.instruction
            if site and site.function is self.baseline.function and loops.is_evident(site, error.reason):
                self._doomed.add(site.parent)
        elif isinstance(error, TooLong) and (
            self._learn_range(machine) or self._learn_patience(world, machine)
        ):
            return recipe
        # What happened before a call that need not return binds the target, whatever comes after.
        stop = machine.last_stop
        if (
            stop
            and isinstance(error, UndefinedBehaviour | TooLong)
            and silent.NEVER not in recipe.pins.values()
        ):
            return recipe._replace(pins={**recipe.pins, stop: silent.NEVER})
        return None

    def _learn_range(self, machine: Machine) -> bool:
        """A loop from one pointer to another ends only if they point into the same object."""
        guard, ranges = machine.guard, self._hints.ranges
        assert guard is not None
        if guard.last_compared:  # The one that has not moved is the end.
            start, end = (
                x.block
                for x in sorted(guard.last_compared, key=lambda x: (not x.offset, x.block and x.block.name))
            )
        else:
            start, end = sorted(
                [None, None, *(x for x in guard.exposed if x.used)][-2:], key=lambda x: x.name if x else ""
            )
        if not start or not end or end.name in ranges:
            return False
        ranges[end.name], ranges[start.name] = (start.name, 1), (end.name, -1)
        return True

    def _learn_patience(self, world: HostileWorld, machine: Machine) -> bool:
        """If the calmest input takes long, the function's own bounds may say how long it must take."""
        bounds = sorted(abs(number) for number in self._hints.surveys[0].compared if abs(number) < 1 << 20)
        wanted = min(prod(max(bound, 1) for bound in bounds[-3:]) * self._size, self._most_steps)
        if world.wild or self._whole_runs or machine.steps < self._limit or wanted <= self._limit:
            return False
        self._limit = wanted
        return True

    def _keep(self, world: HostileWorld, machines: list[Machine], *, is_usable: bool) -> None:
        features: set[object] = {(is_usable, block) for machine in machines for block in machine.reached}
        features.add((is_usable, machines[0].instruction))
        for machine in machines:
            features |= {
                (x, value)
                for x, value in machine.last_values.items()
                if isinstance(x, Compare) and value.__class__ is int and x.opcode == "icmp"
            }
        if not features <= self._seen:
            self._seen |= features
            self._pool.append((world, machines))

    def _vary(self) -> Recipe:
        random = self._random
        world, machines = self._pool[max(random.randrange(len(self._pool)) for _ in range(2))]
        recipe = world.recipe
        pins = {key: value for key, value in recipe.pins.items() if value != silent.NEVER}
        if world.numbers and random.random() < 0.6 and (pin := self._turn_comparison(world, machines)):
            return recipe._replace(pins=pins | pin)
        keys = [key for key in world.keys if key[0] == "%"] if random.random() < 0.5 else []
        chosen = random.choices(keys or world.keys or [""], k=random.choice((1, 1, 2)))
        salts = {**recipe.salts, **{key: random.getrandbits(24) for key in chosen}}
        return recipe._replace(
            salts=salts, pins={key: value for key, value in pins.items() if key not in chosen}
        )

    def _turn_comparison(self, world: HostileWorld, machines: list[Machine]) -> dict[str, int]:
        """Guess that one side of a comparison is some input plus a constant."""
        random = self._random
        tests: list[Any] = []
        unturned: list[Any] = []
        for machine in machines:
            values = machine.last_values
            for test, outcome in values.items():
                if isinstance(test, Instruction) and test.opcode == "icmp" and outcome.__class__ is int:
                    sides = [_as_number(values.get(operand)) for operand in test.operands]
                    if all(side.__class__ is int for side in sides):
                        tests.append((*sides, test.operands[0].type))
                        unturned += tests[-1:] * ((test, 1 - outcome) not in self._seen)
        if not tests:
            return {}
        left, right, type = random.choice(unturned if unturned and random.random() < 0.8 else tests)
        same = [
            (key, a, b)
            for a, b in ((left, right), (right, left))
            for key, (bits, _) in world.numbers.items()
            if bits == a
        ]
        key, own, other = (
            random.choice(same)
            if same and random.random() < 0.7
            else (
                random.choice(list(world.numbers)[:12]),
                *random.choice(((left, right), (left, right), (right, left))),
            )
        )
        width = self.baseline.program.shapes(1)[type].bits
        return {
            key: world.numbers[key][0]
            + signed(other, width)
            - signed(own, width)
            + random.choice((0, 0, 1, -1))
        }

    def _conclude(self) -> None:
        if self.refutation or self.veto or self.untrusted:
            return
        source = self.baseline.function
        if any(count > _MOST_EXCUSES * self._agreed[block] for block, count in self._excused.items()):
            self.veto = self._excuse
            self.untrusted = self._suspect and (*self._suspect, self._excuse)
        elif gain := doubts.unchecked_gain(*self._hints.surveys):
            self.veto = f"the target gains {gain}, which the referee cannot check"
        elif not self._whole_runs:
            if loops.can_return(source, self._doomed):
                self.veto = self.obstacle
            elif not self.judged and self._doomed:
                self.is_vacuous = (
                    all(
                        block.terminator.successors
                        for block in loops.reachable(source.entry, barred=self._doomed)
                    )
                    and self._is_target_undefined()
                )

    def _is_target_undefined(self) -> bool:
        """A source that is never defined is likely a slip, unless the target is no better."""
        trial = Trial(self.baseline, self._latest, self.program, self.function)
        self._latest.record.close()
        try:
            difference = trial.compare()
        except Undecided:
            return False
        return bool(difference and difference.actual.startswith(Symptom.UNDEFINED_BEHAVIOUR))
