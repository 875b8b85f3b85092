"""One Atheris process: `python -m difftest.campaign.fuzzer TARGET PACKAGES LIBFUZZER_ARGUMENTS...`.

The guide is what `sifting` sees LLVM do; and of a case that is judged, the branches of the target's model and
the referee's paths. A finding is passed on and never raised, so the fuzzer goes on after it.
"""

from __future__ import annotations

import importlib
import os
import pkgutil
import signal
import sys
import tempfile
import time
import zlib
from collections.abc import Callable
from contextlib import nullcontext
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NamedTuple

from difftest.campaign import branches
from difftest.campaign.batches import Outcome
from difftest.campaign.bench import Bench
from difftest.campaign.breeding import MAX_INPUT_BYTES, Breeder
from difftest.campaign.cases import drawn, generate, is_malformed_turn
from difftest.campaign.sifting import Sieve, counted
from difftest.ir.case import Case
from difftest.ir.choices import ByteChoices
from difftest.ir.errors import DifftestError
from difftest.oracle import Llvm
from difftest.workers.pools import leave
from difftest.workers.tuning import tune_python

CONNECTION_VARIABLE = "DIFFTEST_FUZZER_CONNECTION"
PASSED_OVER = "other cases, on which only LLVM was run"
_REPORT_SECONDS = 0.25
_SIGNAL_COUNTERS = 1 << 18
_LIBFUZZER_FLAGS = (
    *(f"-max_len={MAX_INPUT_BYTES}", "-len_control=0", f"-artifact_prefix={tempfile.gettempdir()}/difftest-"),
    # The breeder alone makes inputs.
    *("-mutate_depth=1", "-reduce_inputs=0", "-cross_over=0"),
    # Nearly every case takes some branch a new number of times.
    "-use_counters=0",
    # difftest has its own limits.
    *("-timeout=86400", "-rss_limit_mb=0", "-handle_term=0", "-report_slow_units=86400"),
)


class Assignment(NamedTuple):
    bench: Bench
    traced: bool = False


class _Driver:
    def __init__(
        self, target: str, inputs: Path, connection: Connection | None, count: Callable[[int], object]
    ) -> None:
        """With no connection, outcomes go nowhere: libFuzzer is only measuring coverage."""
        self._connection, self._count = connection, count
        assignment: Assignment = connection.recv() if connection else Assignment(Bench(Llvm()))
        self._bench, self._traced = assignment.bench.here(target), assignment.traced
        self._outcome, self._since = Outcome(target), time.monotonic()
        self.breeder = Breeder(inputs)
        self._sieve = Sieve(self._bench.llvm)

    def test_one_input(self, data: bytes) -> None:
        outcome, choices = self._outcome, ByteChoices(data)
        choices.wishes = self._bench.target_options
        is_malformed = is_malformed_turn(outcome.target, choices.below(256))
        try:
            case = generate(outcome.target, choices, malformed=is_malformed)
            case = drawn(self._bench.configured(case), choices)
        except Exception as error:
            outcome.count_unmade(f"a {outcome.target} case from Atheris's bytes", error)
        else:
            if self.breeder.is_new(case):
                self.breeder.note(data, 0 if self._try(case, choices) else choices.consumed)
        outcome.seconds = time.monotonic() - self._since
        if outcome.seconds >= _REPORT_SECONDS:
            self._send(outcome)
            self._outcome, self._since = Outcome(outcome.target), time.monotonic()

    def _try(self, case: Case, choices: ByteChoices) -> bool:
        """Whether it is a finding, or may be."""
        try:
            is_wanted, signals, has_failed = self._sieve.sift(case)
            if is_wanted:
                with branches.tracing(self._outcome.arcs) if self._traced else nullcontext():
                    result = self._outcome.judge(case, choices, None, self._bench)
                has_failed |= bool(result.findings)
                # Naming a finding runs LLVM on many other modules.
                signals = [*signals, *result.signals, *(() if has_failed else counted(self._bench.llvm))]
        except Exception as error:
            self._send(DifftestError(f"cannot judge a {case.target} case: {error!r}"))
            return True
        if not is_wanted:
            self._outcome.tally.stats[PASSED_OVER] += 1
        for each in signals:
            self._count(each if isinstance(each, int) else zlib.crc32(each.encode(errors="replace")))
        return has_failed

    def _send(self, message: Outcome | DifftestError) -> None:
        try:
            if self._connection:
                self._connection.send(message)
        except OSError:  # the campaign is gone
            leave()


def main(target: str, packages: str, *arguments: str) -> None:
    """The model's packages are given, because asking the target for them would load them uninstrumented.

    The last argument is the folder of inputs.
    """
    import atheris

    tune_python()
    signal.signal(signal.SIGTERM, leave)
    models = list(filter(None, packages.split(",")))
    hooks = atheris.instrument_imports(include=models)
    hooks._trace_dataflow = False  # Compared values are no bytes of the input, and tracing them is dear.
    with hooks:
        for model in models:
            path = getattr(importlib.import_module(model), "__path__", [])
            for module in pkgutil.walk_packages(path, f"{model}."):
                importlib.import_module(module.name)
    counters = [atheris._reserve_counter() for _ in range(_SIGNAL_COUNTERS)]

    def count(seen: int) -> None:
        """libFuzzer takes each number for a branch of its own."""
        atheris._trace_branch(counters[seen % len(counters)])

    descriptor = os.environ.pop(CONNECTION_VARIABLE, None)
    driver = _Driver(target, Path(arguments[-1]), Connection(int(descriptor)) if descriptor else None, count)
    atheris.Setup(
        ["./fuzzer", *_LIBFUZZER_FLAGS, *arguments],
        driver.test_one_input,
        custom_mutator=driver.breeder.mutant,
    )
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
