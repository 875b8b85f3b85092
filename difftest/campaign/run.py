"""A campaign: judge cases, keep one finding for each fault, and then investigate the findings."""

from __future__ import annotations

import math
import signal
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from difftest.campaign import branches
from difftest.campaign.batches import BATCH_SIZE, Outcome, run_batch
from difftest.campaign.bench import Bench
from difftest.campaign.cases import MutationSources
from difftest.campaign.investigation import Investigation, investigate
from difftest.ir.case import Case
from difftest.store.corpus import Corpus
from difftest.store.folder import FindingFolder
from difftest.store.summary import Summary
from difftest.store.tally import Finding
from difftest.workers.pools import Pool

POLL_SECONDS = 0.2
_CHECKPOINT_SECONDS = 1
_REDUCTION_SECONDS = 120
"""The most that one finding gets."""
_RESERVED_SECONDS = 30
MAX_RESERVED_SHARE = 0.3
"""A timed run stops judging early, to leave this long for each finding to reduce, up to this share."""
_CONFIRMATION_SECONDS = 0.2
_BRIEF_SECONDS = 50
_MAX_GENERATIONS = 2
"""Reducing one fault can turn up another, and so on. Only this many rounds are reduced."""
_MOST_HANGS = 5
"""Each costs as much as thousands of cases, and the run has failed already."""


@dataclass(frozen=True)
class Policy:
    """What to do with findings. Unlike the plan, it may change when a run resumes."""

    corpus: Corpus | None = None
    reduce: bool = True
    fail_on_malformed: bool = False
    fail_on_change: bool = False
    traced: bool = False
    must_judge: bool = True
    """Whether it is a problem if a target judges little or nothing."""
    brief: bool = False
    """Whether reductions are cut short, so that the run ends within a minute."""


class Campaign:
    def __init__(self, summary: Summary, folder: Path, bench: Bench, policy: Policy) -> None:
        self.summary, self.plan, self.folder = summary, summary.plan, folder
        self.bench, self.policy = bench, policy
        self.on_progress: Callable[[Campaign], None] = lambda _: None
        self.investigating: list[Finding] = []
        self.notices: list[str] = []
        """For whoever shows its progress to take and say."""
        self.interrupted = False
        self.arcs = branches.load_arcs(folder)
        self._start = time.monotonic() - summary.timing.seconds
        self._saved = -math.inf
        self._hangs: Counter[str] = Counter()

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._start

    @property
    def remaining(self) -> float:
        return math.inf if self.plan.seconds is None else self.plan.seconds - self.elapsed

    def folder_of(self, finding: Finding) -> FindingFolder:
        return FindingFolder(self.folder, finding, self.summary.llvm)

    @contextmanager
    def running(self) -> Iterator[None]:
        """Within this, Ctrl-C and SIGTERM only set `interrupted`. On leaving, the summary is saved."""

        def interrupt(*_: object) -> None:
            self.interrupted = True

        before = {number: signal.signal(number, interrupt) for number in (signal.SIGINT, signal.SIGTERM)}
        try:
            self._save()
            yield
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)
            self._save()

    def _save(self) -> None:
        self._saved = self.summary.timing.seconds = round(self.elapsed, 2)
        for finding in self.summary.findings.values():
            finding.reproducer = self.folder_of(finding).reproducer
        if self.arcs:
            branches.save_arcs(self.arcs, self.folder)
        self.summary.save(self.folder)

    def tick(self) -> None:
        if self.elapsed - self._saved >= _CHECKPOINT_SECONDS:
            self._save()
        self.on_progress(self)

    def absorb(self, outcome: Outcome) -> None:
        for sighting, case in outcome.sightings:
            self._record(sighting, case)
        self.summary.targets[outcome.target].add(outcome.tally)
        spent = self.summary.timing.targets
        spent[outcome.target] = round(spent.get(outcome.target, 0) + outcome.seconds, 3)
        if outcome.failures and not any(each.startswith("cannot make") for each in self.summary.problems):
            self.summary.problems.append(outcome.failures[0])
        branches.add_arcs(self.arcs, outcome.arcs)

    def _record(self, sighting: Finding, case: Case) -> None:
        findings, earlier = self.summary.findings, self.summary.findings.get(sighting.id)
        sighting.new &= self.policy.fail_on_change or not sighting.harmless
        if earlier and earlier.preference <= sighting.preference:
            findings[sighting.id] = earlier.with_counts_of(sighting)
            return
        self.folder_of(sighting).save_original(case)
        self.describe(sighting)
        findings[sighting.id] = sighting.with_counts_of(earlier) if earlier else sighting
        self.summary.timing.first_seen.setdefault(sighting.id, round(self.elapsed, 2))

    def describe(self, finding: Finding) -> None:
        if entry := self.policy.corpus and self.policy.corpus.named(finding.entry):
            finding.note, finding.upstream = entry.note, entry.upstream

    def _unreduced(self) -> list[Finding]:
        failing = self.summary.failing() if self.policy.reduce else []
        return [finding for finding in failing if not finding.reduced and not finding.flaky]

    def is_time_to_investigate(self, jobs: int) -> bool:
        if self.plan.seconds is None or self.interrupted:
            return self.interrupted
        needed = math.ceil(len(self._unreduced()) / jobs) * _RESERVED_SECONDS
        needed_too = (
            sum(not each.confirmed for each in self.summary.findings.values()) * _CONFIRMATION_SECONDS
        )
        return self.remaining <= min(needed + needed_too / jobs, self.plan.seconds * MAX_RESERVED_SHARE)

    def judge_cases(self, pool: Pool, sources: MutationSources | None = None) -> None:
        """Batches are absorbed in order, so each target's count is also the place to resume from."""
        plan, tallies = self.plan, self.summary.targets
        issued = {target: tally.cases for target, tally in tallies.items()}
        early: dict[tuple[str, int], Outcome] = {}

        def submit(target: str, start: int, stop: int) -> int:
            indices, bench = plan.indices(start, stop), self.bench.of_target(target)
            parents = {at: sources.parents(plan.seed, target, at) for at in indices} if sources else {}
            work = partial(run_batch, plan.seed, target, indices, parents, bench, self.policy.traced)
            pool.submit((target, start, start + len(indices)), work)
            return len(indices)

        while not self.is_time_to_investigate(pool.size):
            # Until a target has given a result, it may be that every case hangs.
            while len(pool) < 2 * pool.size and (target := self._neediest(issued, pool.size)):
                issued[target] += submit(target, issued[target], issued[target] + BATCH_SIZE)
            if all(key[0] in self.summary.stopped for key in pool.pending()):
                break
            for (target, start, stop), outcome in pool.finished(POLL_SECONDS):
                early[target, start] = outcome
                while ready := early.pop((target, tallies[target].cases), None):
                    self.absorb(ready)
                self._note_hangs(outcome)
                if start + outcome.tally.cases < stop and target not in self.summary.stopped:
                    submit(target, start + outcome.tally.cases, stop)
            self.tick()
        pool.abandon()

    def _note_hangs(self, outcome: Outcome) -> None:
        target, hangs = outcome.target, self._hangs
        hangs[target] += outcome.has_hung
        cases = self.summary.targets[target].cases
        is_recorded = self.summary.targets[target].verdicts["hang"]
        if is_recorded and hangs[target] >= (2 if cases < 2 * BATCH_SIZE else _MOST_HANGS):
            self.summary.stopped[target] = f"LLVM hung on {hangs[target]} of its cases"

    def _neediest(self, issued: dict[str, int], jobs: int) -> str | None:
        """The unfinished target that has had the least time, counting the batches still under way."""

        def seconds(target: str) -> tuple[float, int]:
            done = self.summary.targets[target].cases
            return (self.summary.timing.targets.get(target, 0) / done if done else 0.05) * issued[
                target
            ], done

        def is_wanted(target: str) -> bool:
            share, is_untried = self.plan.share, not self.summary.targets[target].cases
            is_waiting = is_untried and issued[target] >= jobs * BATCH_SIZE
            return (
                (share is None or issued[target] < share)
                and not is_waiting
                and target not in self.summary.stopped
            )

        return min(filter(is_wanted, issued), key=seconds, default=None)

    def investigate_findings(self, pool: Pool) -> None:
        for generation in range(_MAX_GENERATIONS + 1):
            wanted = {each.id for each in self._unreduced()} if generation < _MAX_GENERATIONS else set()
            findings = sorted(self.summary.findings.values(), key=lambda finding: finding.order)
            queue = deque(each for each in findings if not each.confirmed or each.id in wanted)
            others: list[tuple[Finding, Case]] = []
            while queue or len(pool):
                if self.interrupted or self.remaining <= 0:
                    pool.abandon()
                    return
                while queue and len(pool) < pool.size:
                    waiting = sum(each.id in wanted for each in queue)
                    seconds = (
                        self._time_to_reduce(len(queue), waiting, pool.size) if queue[0].id in wanted else 0
                    )
                    self._begin(queue.popleft(), pool, seconds)
                for finding, report in pool.finished(POLL_SECONDS):
                    self._conclude(finding, report)
                    others += report.others
                self.tick()
            for other, case in sorted(others, key=lambda pair: (pair[0].size, str(pair[1].data))):
                if other.id not in self.summary.findings:
                    self._record(other, case)

    def _time_to_reduce(self, queued: int, to_reduce: int, jobs: int) -> float:
        """One finding's fair share of the time that is left."""
        left = max(_BRIEF_SECONDS - self.elapsed, 1) if self.policy.brief else self.remaining - 1
        left -= min(queued * _CONFIRMATION_SECONDS / jobs, left / 2, _RESERVED_SECONDS)
        return min(left / math.ceil(to_reduce / jobs), _REDUCTION_SECONDS)

    def _begin(self, finding: Finding, pool: Pool, seconds: float) -> None:
        folder, bench = self.folder_of(finding), self.bench.of_target(finding.target)
        keep = pool.channel(partial(folder.save, "reduced")) if seconds > 0 else id
        pool.submit(finding, partial(investigate, finding, folder.load_best(), bench, seconds, keep))
        self.investigating += [finding] * (seconds > 0)

    def _conclude(self, finding: Finding, report: Investigation) -> None:
        finding.confirmed, finding.flaky = True, report.shown is None
        finding.reduced |= report.is_reduced
        if report.shown:
            finding.detail, folder = report.shown.detail, self.folder_of(finding)
            folder.save("reduced" if report.is_reduced else folder.best.stem, report.case, report.shown)
            folder.save_outputs(report.shown.outputs)
        self.investigating = [other for other in self.investigating if other is not finding]
