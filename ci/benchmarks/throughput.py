"""Cases fully judged in a second, against the usual loop of llvm-stress and opt with the same pass.

python -m ci.benchmarks.throughput [--cases 2000] [--rounds 2] [--llvm /usr/lib/llvm-22/bin] [--phases]

Each side is confined to one core, and start-up and reports are included. A machine's speed drifts, so the
sides take turns and each figure is the mean of the rounds.
"""

from __future__ import annotations

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from difftest.campaign import cases
from difftest.checks.judge import step
from difftest.checks.result import Blame
from difftest.checks.sroa.driver import transform
from difftest.checks.sroa.mismatch import is_renaming
from difftest.checks.sroa.referee import Referee
from difftest.ir import parse_module, print_module
from difftest.ir.choices import SeedChoices
from difftest.models.sroa import run_sroa
from difftest.oracle import Llvm, LlvmFault
from difftest.oracle.llvm import MODELLED_MAJOR
from difftest.semantics import QUICK
from difftest.workers.tuning import tune_python
from generators.sroa import generate

T = TypeVar("T")

SEED = 1
PEER_CASES = 250
PEER_LOOP = """for i in $(seq "$2"); do
  "$1/llvm-stress" --size=100 --seed=$i | "$1/opt" -passes="$3" -disable-output
done"""


def seconds(command: list[str]) -> float:
    confine = partial(os.sched_setaffinity, 0, sorted(os.sched_getaffinity(0))[:1])
    start = time.perf_counter()
    status = subprocess.run(command, capture_output=True, check=False, preexec_fn=confine).returncode
    if status > 1:  # 1 is a finding
        sys.exit(f"exit status {status} from {' '.join(command)}")
    return time.perf_counter() - start


def campaign_rate(count: int, *options: str) -> float:
    with tempfile.TemporaryDirectory() as out:
        run = [
            "run",
            *options,
            f"--seed={SEED}",
            f"--cases={count}",
            "--jobs=1",
            "--no-reduce",
            f"--out={out}",
        ]
        return count / seconds([sys.executable, "-m", "difftest", *run])


def peer_rate(tools: Path, passes: str) -> float:
    return PEER_CASES / seconds(["sh", "-c", PEER_LOOP, "peer", str(tools), str(PEER_CASES), passes])


def median_size(target: str, wishes: dict[str, list[str]]) -> float:
    def size(index: int) -> int:
        choices = SeedChoices(SEED, target, index)
        choices.wishes = wishes
        return len(list(parse_module(str(cases.generate(target, choices).data)).instructions()))

    return statistics.median(map(size, range(300)))


def report_phases(count: int) -> None:
    """The steps of `checks.sroa`, timed apart."""
    spent: Counter[str] = Counter()

    def timed(phase: str, step: Callable[[], T]) -> T:
        start = time.perf_counter_ns()
        result = step()
        spent[phase] += time.perf_counter_ns() - start
        return result

    tune_python()
    with Llvm() as llvm:
        llvm.normalize("")
        for index in range(count):
            case = timed("generate", partial(generate, SeedChoices(SEED, "sroa", index)))
            preserve_cfg = case.settings["mode"] == "preserve-cfg"
            try:
                texts = timed("LLVM", partial(transform, llvm, case.data, case.settings["mode"]))
            except LlvmFault:
                continue
            module = timed("parse", partial(parse_module, texts.before))
            referee = timed("referee", partial(Referee, module, QUICK, MODELLED_MAJOR))
            with step([]):
                timed("model", partial(run_sroa, module, preserve_cfg=preserve_cfg))
            timed(
                "compare", partial(is_renaming, texts.after, timed("compare", partial(print_module, module)))
            )
            timed("referee", partial(referee.judge, module, Blame.LLVM))
    for phase, nanoseconds in spent.items():
        print(f"{phase:10} {nanoseconds / count / 1e6:5.1f} ms a case")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=2000)
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--llvm", type=Path, default=Path("/usr/lib/llvm-22/bin"), help="the peer's tools")
    parser.add_argument("--phases", action="store_true", help="say where the time goes instead")
    options = parser.parse_args()
    if options.phases:
        report_phases(options.cases)
        return
    sides = {
        "peer, sroa": partial(peer_rate, options.llvm, "sroa"),
        "sroa": partial(campaign_rate, options.cases, "--target=sroa"),
        "sroa with --llvm": partial(campaign_rate, options.cases, "--target=sroa", f"--llvm={options.llvm}"),
        "peer, instcombine": partial(peer_rate, options.llvm, "instcombine<no-verify-fixpoint>"),
        "instcombine": partial(campaign_rate, options.cases, "--passes=instcombine"),
    }
    rounds = [[measure() for measure in sides.values()] for _ in range(options.rounds)]
    rates = dict(zip(sides, map(statistics.mean, zip(*rounds, strict=True)), strict=True))
    for side, rate in rates.items():
        print(f"{side:18} {rate:6.1f} cases/s")
    for side, other in (
        ("sroa", "peer, sroa"),
        ("sroa with --llvm", "sroa"),
        ("instcombine", "peer, instcombine"),
    ):
        print(f"{side} against {other}: {rates[side] / rates[other]:.2f}")
    sizes = median_size("sroa", {}), median_size("opt", {"passes": ["instcombine"]})
    print("median instructions: sroa {:.0f}, instcombine {:.0f}".format(*sizes))


if __name__ == "__main__":
    main()
