"""Known or new. A signature is for counting; a finding is known only if an entry accounts for this very case.

See "Known and new" in docs/verdicts.md.
"""

from __future__ import annotations

import hashlib
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from difftest.checks.judge import judge
from difftest.checks.opt.pipelines import name_of
from difftest.checks.registry import TARGETS, all_targets, installed, target_named
from difftest.checks.result import CHANGED_FORM, UNJUDGED_FORM, Blame, Naming, Result, Verdict
from difftest.checks.wrong_code.isolation import alone
from difftest.ir.case import Case
from difftest.oracle import Llvm

Shrink = Callable[[Case, Result, Llvm], Case]

# Only a build with assertions checks the vectorizer's plans, and its registers after selecting instructions.
_ASSERTION = re.compile(
    r"\A(assertion|unreachable) in |Assertion `|UNREACHABLE executed|\Afatal error: VReg('s| has no regclass)"
    r"|\Aplan verifier: "
)
_OPERATION = re.compile(r"(?m)^ +(?:%\S+ = )?(?:\w*tail )?(\w+(?: atomic| volatile)*)(?:.*?(@llvm\.[a-z]+))?")


class Entry(NamedTuple):
    """An open fault."""

    name: str
    case: Case
    fault: Result
    llvm: str
    sightings: frozenset[str] = frozenset()
    """The fingerprints of the other cases that showed it in the run from which it was accepted."""


class Standing(NamedTuple):
    entry: str = ""
    """The name of the entry that accounts for the finding."""
    preexisting: bool = False
    """The baseline shows it too."""

    @property
    def is_new(self) -> bool:
        return not (self.entry or self.preexisting)


def fingerprint(case: Case, finding: Result) -> str:
    code = re.sub(r"(?m)^\s*;.*", "", case.data).split() if isinstance(case.data, str) else case.data
    return hashlib.sha256(ascii((code, finding.verdict.value, finding.signature)).encode()).hexdigest()[:12]


def is_assertion(finding: Result) -> bool:
    """A build without assertions carries on, to any end or none."""
    said = f"{finding.signature}\n{finding.detail}"
    return bool(_ASSERTION.search(said))


def is_same_fault(first: Result, second: Result) -> bool:
    """Of two findings on one case, of which the second may come from a later build or difftest."""
    if first.verdict is not second.verdict or (first.blame is Blame.MODEL) != (second.blame is Blame.MODEL):
        return False
    is_more_exact = re.match(rf"{re.escape(first.signature or '')}(\W|$)", second.signature or "")
    return bool(is_more_exact) or first.signature in (second.formerly, second.family)


def may_show_as(seen: Result, finding: Result, llvm: Llvm) -> bool:
    """Whether what another build does with a case may be what `llvm` shows as `finding`."""
    if is_same_fault(seen, finding):
        return True
    if finding.blame is Blame.MODEL or seen.blame is Blame.MODEL:
        return False
    if is_assertion(seen):
        return not llvm.has_assertions
    # Which frames have names depends on how LLVM was built.
    signals = [(each.signature or "").startswith(("SIG", "stack overflow")) for each in (seen, finding)]
    return all(signals) or (seen.verdict is finding.verdict is Verdict.HANG)


@dataclass
class Known:
    entries: Sequence[Entry] = ()
    baseline: Llvm | None = None
    _shown: dict[tuple[str, str], list[Result]] = field(default_factory=dict, init=False)
    _strangers: set[str | None] = field(default_factory=set, init=False)

    def of_target(self, target: str) -> Known:
        """With the entries of those that run the same tools, and so may run the same pass."""
        tools = {each.name: each.tools for each in all_targets()}
        kin = {name for name in tools if tools[name] == tools.get(target)}
        return Known([entry for entry in self.entries if entry.case.target in kin], self.baseline)

    def standings(
        self, case: Case, findings: Sequence[Result], llvm: Llvm, shrink: Shrink | None = None
    ) -> list[Standing]:
        """For the findings that `llvm` gave on `case`."""
        baseline = self.baseline
        if baseline and target_named(case.target).needs(baseline):
            baseline = None
        witness = baseline or llvm.reference
        seen = findings if witness is llvm or not findings else judge(case, witness).findings

        def standing(finding: Result) -> Standing:
            # The witness may have failed on another function, which says nothing of this one.
            is_blocked = witness is not llvm and any(
                each.verdict.rank < finding.verdict.rank for each in seen
            )
            part = alone(case, finding, llvm) if is_blocked else None
            if part and (same := judge(part, llvm).find(finding)):
                return self.standings(part, [same], llvm, shrink)[0]
            twins = [finding] if witness is llvm else [each for each in seen if _is_twin(each, finding, llvm)]
            named = (
                entry
                for twin in twins
                for entry in self._entries_for(case, twin, witness, None if baseline else shrink, True)
            )
            if baseline and twins:
                return Standing(next(named, ""), preexisting=True)
            own = () if witness is llvm else self._entries_for(case, finding, llvm, shrink, False)
            return Standing(next(named, "") or next(iter(own), ""))

        return [standing(finding) for finding in findings]

    def _entries_for(
        self, case: Case, finding: Result, llvm: Llvm, shrink: Shrink | None, is_witnessed: bool
    ) -> Iterator[str]:
        """The entries that account for what `llvm` does, by their signature, the very case, or its shape."""
        entries = [entry for entry in self.entries if _tests_the_same(entry, case, finding)]
        namesakes = [entry for entry in entries if self._is_namesake(entry, finding, llvm)]
        if is_witnessed and finding.naming is not Naming.SYMPTOM:
            yield from (entry.name for entry in namesakes)
        elif finding.naming is Naming.CAUSE:
            yield from (entry.name for entry in namesakes if not self._shows_on(entry, llvm.reference))
        mark = fingerprint(case, finding)
        for entry in entries:
            if mark in entry.sightings or (entry in namesakes and mark == fingerprint(entry.case, finding)):
                yield entry.name
        if finding.naming is Naming.CAUSE or finding.verdict is Verdict.HANG or not shrink:
            return
        accepted = [entry for entry in namesakes if is_witnessed or not self._shows_on(entry, llvm.reference)]
        if accepted and finding.signature not in self._strangers:
            shape = _shape(shrink(case, finding, llvm))
            yield from (entry.name for entry in accepted if shape and _shape(entry.case) == shape)
            self._strangers.add(finding.signature)  # The run is red now, so reducing more would be waste.

    def _is_namesake(self, entry: Entry, finding: Result, llvm: Llvm) -> bool:
        """An entry that was recorded under a less exact signature is run, to learn its present one."""
        if entry.fault.signature == finding.signature:
            return is_same_fault(entry.fault, finding)
        was_renamed = is_same_fault(entry.fault, finding) or (
            finding.naming is Naming.SYMPTOM
            and entry.fault.verdict is finding.verdict is Verdict.MISCOMPILE
            and entry.llvm != llvm.reference.version
        )
        return was_renamed and any(each.fault == finding.fault for each in self._findings(entry, llvm))

    def _shows_on(self, entry: Entry, llvm: Llvm) -> bool:
        """Whether it is a fault of that build, which can then say of any case whether it has the fault."""
        if entry.llvm != llvm.version or "depends-on" in entry.case.settings:
            return False
        return any(is_same_fault(entry.fault, each) for each in self._findings(entry, llvm))

    def _findings(self, entry: Entry, llvm: Llvm) -> list[Result]:
        if (key := (entry.name, llvm.name)) not in self._shown:
            self._shown[key] = [replace(each, outputs={}) for each in judge(entry.case, llvm).findings]
        return self._shown[key]


def _tests_the_same(entry: Entry, case: Case, finding: Result) -> bool:
    """A pass has the same faults whichever target runs it."""
    if entry.case.target == case.target:
        return True
    if entry.fault.signature != finding.signature or entry.case.target not in installed(TARGETS):
        return False
    return finding.naming is Naming.CAUSE and _passes(entry.case) == _passes(case) != []


def _passes(case: Case) -> list[str]:
    words = target_named(case.target).command(case)
    return [name_of(word.removeprefix("-passes=")) for word in words if word.startswith("-passes=")]


def _is_twin(seen: Result, finding: Result, llvm: Llvm) -> bool:
    if finding.signature in (CHANGED_FORM, UNJUDGED_FORM):
        return seen.outputs.get("llvm.ll") == finding.outputs.get("llvm.ll")
    if finding.verdict is seen.verdict is Verdict.MISCOMPILE and finding.naming is Naming.SYMPTOM:
        return seen.detail == finding.detail or seen.fault == finding.fault
    return may_show_as(seen, finding, llvm)


def _shape(case: Case) -> set[tuple[str, str]]:
    """The kinds of instruction in a reduced case."""
    return set(_OPERATION.findall(case.data)) if isinstance(case.data, str) else set()
