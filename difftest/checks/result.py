"""What a check says of a case."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum


class Verdict(StrEnum):
    """Gravest first."""

    CRASH = "crash"
    HANG = "hang"
    INVALID_OUTPUT = "invalid-output"
    MISCOMPILE = "miscompile"
    MISMATCH = "mismatch"
    UNSUPPORTED = "unsupported"
    REJECTED = "rejected"
    AGREE = "agree"

    @property
    def rank(self) -> int:
        return list(Verdict).index(self)

    @property
    def is_finding(self) -> bool:
        return self not in (Verdict.UNSUPPORTED, Verdict.REJECTED, Verdict.AGREE)


class Blame(StrEnum):
    LLVM = "llvm"
    MODEL = "model"
    BOTH = "both"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Result:
    verdict: Verdict
    blame: Blame | None = None
    signature: str | None = None
    """Names the fault (for `unsupported`, the construct) in one line that is the same for every input."""
    detail: str = ""
    """For people: the assertion, a short diff, or the arguments and both outcomes."""
    stats: Mapping[str, int] = field(default_factory=dict)
    """Counts that a campaign adds up and shows, such as "values compared". Keep the keys few and fixed."""
    outputs: Mapping[str, str] = field(default_factory=dict)
    """What each side gave, by file name ("llvm.ll", "model.ll"). Only findings need them."""
    also: tuple[Result, ...] = ()
    """Other findings in the same case, so that one fault does not hide another."""
    malformed: bool = False
    """An LLVM fault on input that is itself malformed: reported apart, and failing a run only on request."""
    witness: object = None
    """For the reducer: the evidence in a form that code can use, such as a counterexample."""

    @property
    def findings(self) -> list[Result]:
        return [result for result in (self, *self.also) if result.verdict.is_finding]

    @property
    def fault(self) -> tuple[Verdict, Blame | None, str | None]:
        """Two results show the same fault when these are equal."""
        return self.verdict, self.blame, self.signature

    def find(self, wanted: Result) -> Result | None:
        """The part of this result that shows the same fault as `wanted`."""
        return next((result for result in (self, *self.also) if result.fault == wanted.fault), None)


def gravest(results: Iterable[Result]) -> Result:
    """One result for several checks of a case: the first of the gravest, with other findings in `also`."""
    results = list(results)
    parts = sorted(
        (part for result in results for part in (result, *result.also)), key=lambda r: r.verdict.rank
    )
    others: dict[object, Result] = {}
    for part in parts[1:]:
        if part.verdict.is_finding and part.fault != parts[0].fault:
            others.setdefault(part.fault, replace(part, also=(), stats={}))
    stats: Counter[str] = Counter()
    for result in results:
        stats.update(result.stats)
    return replace(parts[0], also=tuple(others.values()), stats=stats)
