"""A night: replay the corpus, share the budget among mutating, fuzzing and generating, and add it all up."""

from __future__ import annotations

import random
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from difftest.campaign import guided
from difftest.campaign.branches import Arcs
from difftest.campaign.launch import begin, bench_for, conduct, new_plan
from difftest.campaign.merge import add_runs
from difftest.campaign.replay import replay, unreadable
from difftest.campaign.run import Campaign, Policy
from difftest.campaign.sifting import is_sifted
from difftest.ir.errors import DifftestError
from difftest.store.folder import holds_run, locked
from difftest.store.plan import Plan
from difftest.store.replayed import Change
from difftest.store.summary import Summary

# Shares of the budget; docs/benchmarks.md has the measurements behind them. Generating gets the rest.
_REPLAYING, _MUTATING, _TRACING = 0.4, 0.3, 0.05
_FUZZING, _SIFTING = 0.1, 0.4
"""Of one target's part of the budget. Fuzzing finds more than generating only where cases are sifted."""
_SHORTEST_STEP_SECONDS = 12
"""Atheris and the tracer take too long to start for less."""
_SECONDS_WORTH_MINIMISING = 3600
_REPORTING_SECONDS, _REPORTING_BRANCHES_SECONDS = 0.5, 4


@dataclass
class Night:
    plan: Plan
    out: Path
    policy: Policy
    jobs: int
    inputs: Path
    started: float
    say: Callable[[str], object]
    watch: Callable[[Campaign], AbstractContextManager[None]]
    scheduler: str | None = None
    interrupted: bool = False

    def __post_init__(self) -> None:
        if holds_run(self.out) or (self.out / "steps").exists():
            raise DifftestError(f"{self.out}: holds another run; choose another --out")
        self._bench = bench_for(self.plan, self.policy)
        self.summary = begin(self.plan, self._bench, self.policy)
        self._budget = self.plan.seconds or 0
        self._reserve = _REPORTING_SECONDS
        self._runs: dict[Path, Summary] = {}

    @property
    def _remaining(self) -> float:
        return self.started + self._budget - self._reserve - time.monotonic()

    def run(self) -> Arcs:
        """A step that fails is one of the summary's problems, and costs the others nothing."""
        steps: dict[str, Callable[[], None]] = {
            "replay": self._replay,
            "mutate": self._mutate,
            "sift": partial(self._fuzz, "sift", _SIFTING, sifted=True),
            "fuzz": partial(self._fuzz, "fuzz", _FUZZING, sifted=False),
            "trace": self._trace,
            "generate": self._generate,
        }
        with locked(self.out):
            self.summary.save(self.out)
            for name, take in steps.items():
                try:
                    if self.summary.targets and not self.interrupted:
                        take()
                except KeyboardInterrupt:
                    self.interrupted = True
                except Exception as error:
                    reason = error if isinstance(error, DifftestError | OSError) else repr(error)
                    self.summary.problems.append(f"the step '{name}' failed: {reason}")
            arcs = add_runs(self.summary, self._runs, self.out)
            self.summary.finished = not self.interrupted
            self.summary.timing.seconds = round(time.monotonic() - self.started, 2)
            self.summary.save(self.out)
        return arcs

    def _replay(self) -> None:
        """Each shard takes its part. The order varies, so that short nights reach every entry in time."""
        assert self.policy.corpus
        corpus, (number, count) = self.policy.corpus, self.plan.shard
        paths = [path for path, entry in corpus.visible.items() if entry.case.target in self.summary.targets]
        random.Random(self.plan.seed).shuffle(paths)
        paths.sort(key=lambda path: corpus.visible[path].status == "open")  # only a fixed one can regress
        entries = {path: corpus.visible[path] for path in paths[number - 1 :: count]}
        self.say(f"replaying {len(entries):,} corpus entries")
        self.summary.replayed += unreadable(corpus)
        deadline = time.monotonic() + self._budget * _REPLAYING
        for observed in replay(entries, self._bench, self.jobs, self.policy.fail_on_change, deadline):
            self.summary.replayed.append(observed.replayed)
        self.summary.problems += [
            each.message for each in self.summary.replayed if each.change is Change.DAMAGED
        ]

    def _mutate(self) -> None:
        if self.plan.mutate:
            targets = self.plan.targets if self.plan.named else new_plan({"mutate": self.plan.mutate}).targets
            self._campaign(
                "mutate", replace(self.plan, targets=targets, named=False), self._remaining * _MUTATING
            )

    def _fuzz(self, name: str, share: float, sifted: bool) -> None:
        targets = tuple(target for target in self.summary.targets if is_sifted(target) is sifted)
        seconds = self._budget * share * len(targets) / len(self.summary.targets)
        if seconds < _SHORTEST_STEP_SECONDS or self.plan.cases is not None or not guided.has_atheris():
            return
        seed = self.plan.seed * 1000 + self.plan.shard[0]
        self._campaign(name, replace(self.plan, seed=seed, targets=targets, mutate=(), guided=True), seconds)
        # Minimising judges every input again, which only a long night can afford.
        for target in targets if self._budget >= _SECONDS_WORTH_MINIMISING else ():
            guided.minimise(target, self.inputs / target, seconds / len(targets))

    def _trace(self) -> None:
        """Tracing branches for the report is slow, so only a short run does it, on cases of its own."""
        if (seconds := self._budget * _TRACING) >= _SHORTEST_STEP_SECONDS:
            self._reserve += _REPORTING_BRANCHES_SECONDS
            self._campaign("trace", replace(self.plan, seed=-self.plan.seed, mutate=()), seconds, traced=True)

    def _generate(self) -> None:
        self._campaign("generate", replace(self.plan, mutate=()), self._remaining, is_main=True)

    def _campaign(
        self, name: str, plan: Plan, seconds: float, traced: bool = False, is_main: bool = False
    ) -> None:
        plan = replace(plan, seconds=max(min(seconds, self._remaining), 0), nightly=False)
        policy = replace(self.policy, traced=traced, must_judge=is_main or name == "mutate")
        campaign = Campaign(begin(plan, self._bench, policy), self.out / "steps" / name, self._bench, policy)
        self.say(f"{name}: {plan.seconds:.0f} s")
        search = partial(guided.fuzz, campaign, self.inputs, self.jobs) if plan.guided else None
        began = time.monotonic() - self.started
        try:
            with self.watch(campaign):
                conduct(campaign, self.jobs, None if search else self.scheduler, search)
        finally:
            self.interrupted |= campaign.interrupted
            self._runs[campaign.folder] = campaign.summary
            timing = campaign.summary.timing
            timing.first_seen = {key: round(began + at, 2) for key, at in timing.first_seen.items()}
