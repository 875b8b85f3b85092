"""Choosing which of the fuzzer's cases are worth judging.

For some targets LLVM alone takes a fraction of a case's time, and most of their faults show without a model
or a referee. So LLVM runs on every case, and only those are judged in which it fails or does something rare.
"""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Collection, Hashable
from typing import NamedTuple

from difftest.checks.judge import failure
from difftest.checks.registry import target_named
from difftest.checks.target import Target
from difftest.ir.case import Case
from difftest.oracle import Llvm

_JUDGED_SHARE = 0.2
_REPEATS_JUDGED = frozenset(8**power for power in range(9))
_COMPARED_WITH = 50
"""Only recent cases, since everything grows less rare."""


class Sifted(NamedTuple):
    is_wanted: bool
    signals: Collection[str | int] = ()
    has_failed: bool = False


def is_sifted(target: str) -> bool:
    return type(target_named(target)).glance is not Target.glance


def counted(llvm: Llvm) -> list[int]:
    """The statistics or edges that LLVM has counted since the last call, each with roughly how often."""
    return [place << 2 | min(times.bit_length() - 1, 3) for place, times in llvm.take_counts().items()]


class Sieve:
    def __init__(self, llvm: Llvm) -> None:
        self._llvm = llvm
        self._seen: Counter[Hashable] = Counter()
        self._recent: deque[float] = deque(maxlen=_COMPARED_WITH)
        self._credit = 1.0

    def sift(self, case: Case) -> Sifted:
        self._llvm.take_counts()
        try:
            with self._llvm.hurried():
                glimpsed = target_named(case.target).glance(case, self._llvm)
        except Exception as error:
            # One signature may stand for several faults, so it is judged again, ever less often.
            self._seen[fault := failure(error).fault] += 1
            return Sifted(self._seen[fault] in _REPEATS_JUDGED, has_failed=True)
        if glimpsed is None:
            return Sifted(True)
        signals: list[str | int] = [*glimpsed, *counted(self._llvm)]
        self._seen.update(signals)
        # For its size, or the largest cases would win, which cost the most to judge.
        rarity = sum(1 / self._seen[each] for each in signals) / (len(case.data) + 1)
        return Sifted(self._is_outstanding(rarity), signals)

    def _is_outstanding(self, rarity: float) -> bool:
        """The bar falls while fewer than the share are chosen, and rises while more are."""
        self._recent.append(rarity)
        self._credit += _JUDGED_SHARE
        rank = sum(each > rarity for each in self._recent) / len(self._recent)
        is_chosen = rank < _JUDGED_SHARE * self._credit
        self._credit -= is_chosen
        return is_chosen
