"""What a worker needs to judge a case and to say whether its findings are new."""

from __future__ import annotations

import time
import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from difftest.checks.judge import judge
from difftest.checks.known import Known, Standing
from difftest.checks.registry import target_named
from difftest.checks.result import Naming, Result
from difftest.checks.target import Given
from difftest.ir.case import Case
from difftest.ir.errors import InputError
from difftest.oracle import Llvm
from difftest.oracle.options import is_harmless
from difftest.workers.pools import resident

_SHRINK_SECONDS = 20
_TESTS_FOR_A_NAME, _CPU_SECONDS_FOR_A_NAME = 400, 15
"""Not a time by the clock, so that a name does not depend on the load."""

_lasting: dict[tuple[str, str], Known] = {}


@dataclass(frozen=True)
class Bench:
    llvm: Llvm
    known: Known = field(default_factory=Known)
    llvm_options: tuple[str, ...] = ()
    target_options: Given = field(default_factory=dict)
    key: str = field(default_factory=lambda: uuid.uuid4().hex)

    def of_target(self, target: str) -> Bench:
        """Less to send."""
        return replace(self, known=self.known.of_target(target))

    def here(self, target: str) -> Bench:
        """With this process's lasting copies of the builds, and what it has learnt of the entries."""
        known = _lasting.setdefault((self.key, target), self.known.of_target(target))
        known.baseline = known.baseline and resident(known.baseline)
        return replace(self, llvm=resident(self.llvm), known=known)

    def require_options(self, targets: Sequence[str]) -> None:
        for llvm in filter(None, (self.llvm, self.known.baseline)):
            with llvm:
                served = [target for target in map(target_named, targets) if not target.needs(llvm)]
                llvm.require_options(
                    self.llvm_options, sorted({tool for each in served for tool in each.tools})
                )
                for target in served if llvm is self.llvm else ():
                    target.require(self.target_options, llvm)

    def configured(self, case: Case) -> list[Case]:
        """With the options from the command line."""
        added = [option for option in self.llvm_options if option not in case.llvm_options]
        case = replace(case, llvm_options=(*case.llvm_options, *added))
        return target_named(case.target).configured(case, self.target_options)

    def vet(self, case: Case, name: str) -> None:
        """For a case from a file, which may be a stranger's."""
        trusted = case.llvm_options and self.configured(Case(case.target, ""))[0].llvm_options
        for option in case.llvm_options:
            if option not in trusted and not is_harmless(option, self.llvm):
                raise InputError(
                    f"{name}: its option {option} may write a file or load code, so it is taken only from "
                    "the command line: if you trust it, give it there too"
                )

    def pinned(self, case: Case, finding: Result, *, may_reduce: bool = True) -> tuple[Case, Result]:
        """The case to keep for a finding, and the finding under its final signature."""
        case = finding.isolated or case
        if not finding.family or not self.standings(case, [finding])[0].is_new:
            return case, finding
        kin = replace(finding, signature=finding.family, naming=Naming.SYMPTOM)
        if not may_reduce:
            return case, kin
        from difftest.reduce import reduce_case
        from difftest.reduce.search import OutOfTime

        tests, end = iter(range(_TESTS_FOR_A_NAME)), time.process_time() + _CPU_SECONDS_FOR_A_NAME

        def check(candidate: Case) -> Result:
            if next(tests, None) is None or time.process_time() > end:
                raise OutOfTime
            return judge(candidate, self.llvm, confirmed=False)

        reduced = reduce_case(case, check, kin)
        named = judge(reduced, self.llvm).find(kin)
        return (reduced, named) if named else (case, finding)

    def standings(self, case: Case, findings: Sequence[Result]) -> list[Standing]:
        return self.known.standings(case, findings, self.llvm, _shrink)


def _shrink(case: Case, finding: Result, llvm: Llvm) -> Case:
    from difftest.reduce import reduce_case

    return reduce_case(
        case, partial(judge, llvm=llvm, confirmed=False), finding, deadline=time.monotonic() + _SHRINK_SECONDS
    )
