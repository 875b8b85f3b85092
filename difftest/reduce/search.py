"""The search: run passes until none of them finds a simpler case that is still interesting.

Tests are what cost time, so the search spends few. Independent moves are tried in chunks that halve (delta
debugging), and no candidate is tested twice. With several jobs it tests ahead on the guess that the present
candidate will fail, but always takes the first success in order, so the result is the same for any number of
jobs.
"""

from __future__ import annotations

import hashlib
import itertools
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Self

from difftest.ir.case import Case
from difftest.reduce.moves import Moves, Pass
from difftest.reduce.order import count_instructions, is_simpler


class OutOfTime(Exception):
    """The deadline passed; the search's best case stands."""


class Search:
    """One reduction in progress. `case` is assumed interesting."""

    def __init__(
        self,
        case: Case,
        interesting: Callable[[Case], bool],
        *,
        jobs: int = 1,
        deadline: float | None = None,
        on_progress: Callable[[Case], object] | None = None,
    ) -> None:
        # `current` is what the passes work on. It is `best`, except after `restate`.
        self.current = self.best = case
        self._interesting = interesting
        self._jobs = jobs
        self._deadline = deadline
        self._on_progress = on_progress
        self._pool = ThreadPoolExecutor(jobs) if jobs > 1 else None
        self._answers: dict[bytes, Future[bool]] = {}
        self._consulted: set[Future[bool]] = set()
        self._exhausted: dict[Pass, Case] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        """Waits for the tests that were started ahead, unless interrupted."""
        if self._pool:
            self._pool.shutdown(wait=failure is None, cancel_futures=True)

    @property
    def tests(self) -> int:
        """How many candidates have been waited for, which does not depend on the number of jobs."""
        return len(self._consulted)

    @property
    def instructions(self) -> int:
        return count_instructions(self.current.data) if isinstance(self.current.data, str) else 0

    def restate(self, case: Case, *, as_best: bool = False) -> bool:
        """Go on from another spelling of the current case, simpler or not, if that is interesting too.

        `as_best` is for the first such step, since text laid out by someone else cannot be ranked fairly.
        """
        self._check_time()
        if case != self.current and not self._ask(case).result():
            return False
        if case != self.current:
            self._exhausted.clear()
        self._accept(case, as_best)
        return True

    def run(self, passes: Sequence[Pass]) -> None:
        """Go round the passes until each in turn has found nothing."""
        idle = 0
        for next_pass in itertools.cycle(passes):
            idle = 0 if self.run_once(next_pass) else idle + 1
            if idle == len(passes):
                return

    def run_once(self, chosen: Pass, patience: int | None = None) -> bool:
        """Sweep over a pass's moves, or until `patience` tries in a row fail; whether any was kept."""
        start = self.current
        if self._exhausted.get(chosen) is start:
            return False
        tries = _chunks if chosen.independent else _singles
        last: range | None = None
        if chosen.independent and chosen in self._exhausted:
            # Little is left for a pass that has been through once, and chunks would only add to its tests.
            moves = chosen.moves(start)
            if not self._take_first(moves, (range(at, at + 1) for at in reversed(range(moves.count)))):
                self._exhausted[chosen] = start
                return False
        while True:
            self._check_time()
            moves = chosen.moves(self.current)
            last = self._take_first(moves, itertools.islice(tries(moves.count, last), patience))
            if last is None:
                break
        if patience is None:
            self._exhausted[chosen] = start
        return self.current is not start

    def _take_first(self, moves: Moves, choices: Iterable[range]) -> range | None:
        """Accept the first choice that gives a simpler, interesting case."""
        ahead: deque[tuple[range, Case, Future[bool]]] = deque()
        candidates = self._simpler(moves, choices)
        while True:
            for choice, case in itertools.islice(candidates, self._jobs - len(ahead)):
                ahead.append((choice, case, self._ask(case)))
            if not ahead:
                return None
            choice, case, answer = ahead.popleft()
            self._consulted.add(answer)
            if answer.result():
                self._accept(case)
                return choice

    def _simpler(self, moves: Moves, choices: Iterable[range]) -> Iterator[tuple[range, Case]]:
        for choice in choices:
            self._check_time()
            case = moves.make(range(max(choice.start, 0), choice.stop))
            if case is not None and is_simpler(case, self.current):
                yield choice, case

    def _ask(self, case: Case) -> Future[bool]:
        key = hashlib.blake2b(repr(case).encode(), digest_size=16).digest()
        if key not in self._answers:
            if self._pool:
                self._answers[key] = self._pool.submit(self._interesting, case)
            else:
                self._answers[key] = Future()
                self._answers[key].set_result(self._interesting(case))
        return self._answers[key]

    def _accept(self, case: Case, as_best: bool = False) -> None:
        self.current = case
        if case != self.best and (as_best or not is_simpler(self.best, case)):
            self.best = case
            if self._on_progress:
                self._on_progress(case)

    def _check_time(self) -> None:
        if self._deadline is not None and time.monotonic() >= self._deadline:
            raise OutOfTime


def _chunks(count: int, last: range | None) -> Iterator[range]:
    """All moves, then halves, and so on down to single ones; resumes after the `last` success.

    Going from the end keeps the numbers of the moves still to try, and removes users before what they use.
    A chunk may start below zero, so that it still tells its size.
    """
    size, end = (count, count) if last is None else (last.stop - last.start, min(last.start, count))
    while size and count:
        for stop in range(end, 0, -size):
            yield range(stop - size, stop)
        size, end = (min(size, count) + 1) // 2 if size > 1 else 0, count


def _singles(count: int, last: range | None) -> Iterator[range]:
    """Each move alone; after a success the move that took its number comes next."""
    return (range(index, index + 1) for index in range(last.start if last else 0, count))
