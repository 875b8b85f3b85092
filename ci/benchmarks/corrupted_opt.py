"""Does a campaign catch an `opt` that corrupts SROA's output in one small way, and how small is the result?

python -m ci.benchmarks.corrupted_opt [--llvm /usr/lib/llvm-22/bin] [--seed 1] [FAULT...]
"""

from __future__ import annotations

import argparse
import shlex
import tempfile
from pathlib import Path

from difftest.checks.judge import judge
from difftest.checks.result import Blame, Result, Verdict
from difftest.ir import parse_module
from difftest.ir.case import Case
from difftest.ir.choices import SeedChoices
from difftest.oracle import Llvm
from difftest.reduce import reduce_case
from generators.sroa import generate

CASES = 1000
CORRUPTIONS = {
    "sext": r"s/(\.ext[0-9]* = )zext/\1sext/",
    "shift": r"s/(extract\.shift[0-9]* = lshr .*), 8$/\1, 7/",
    "mask": r"s/(\.mask[0-9]* = and .*), -256$/\1, -512/",
    "nsw": r"s/(\.shift[0-9]* = shl) /\1 nsw /",
    "exact": r"s/(extract\.shift[0-9]* = lshr) /\1 exact /",
    "volatile": r"s/store volatile/store/",
    "alignment": r"s/(\.copyload[0-9]* = load .*), align 1$/\1, align 8/",
    "undef": r"s/(= (and|bitcast) [a-z0-9]+) undef/\1 poison/",
}
"""As scripts for `sed -E`."""


def corrupted_build(real: Path, script: str, directory: Path) -> Llvm:
    wrapper = directory / "opt"
    pipeline = f'{shlex.quote(str(real / "opt"))} "$@" | sed -E {shlex.quote(script)}'
    wrapper.write_text(f"#!/bin/bash\nset -o pipefail\n{pipeline}\n")
    wrapper.chmod(0o755)
    return Llvm(directory)


def first_catch(corrupted: Llvm, real: Llvm, seed: int) -> tuple[int, Case, Result] | None:
    """The first miscompile that the real build does not show on the same case."""
    for index in range(CASES):
        case = generate(SeedChoices(seed, "sroa", index))
        for finding in judge(case, corrupted).findings:
            is_miscompile = (finding.verdict, finding.blame) == (Verdict.MISCOMPILE, Blame.LLVM)
            if is_miscompile and not judge(case, real).find(finding):
                return index + 1, case, finding
    return None


def reduced_size(case: Case, finding: Result, llvm: Llvm) -> int:
    reduced = reduce_case(case, lambda candidate: judge(candidate, llvm), finding)
    return len(list(parse_module(str(reduced.data)).instructions()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--llvm", type=Path, default=Path("/usr/lib/llvm-22/bin"))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("faults", nargs="*", default=list(CORRUPTIONS))
    options = parser.parse_args()
    print(f"{'fault':10} {'cases':>5} {'instructions':>12}  signature")
    for name in options.faults:
        with (
            tempfile.TemporaryDirectory() as folder,
            corrupted_build(options.llvm, CORRUPTIONS[name], Path(folder)) as corrupted,
            Llvm(options.llvm) as real,
        ):
            if caught := first_catch(corrupted, real, options.seed):
                cases, case, finding = caught
                size = reduced_size(case, finding, corrupted)
                print(f"{name:10} {cases:5} {size:12}  {finding.signature}", flush=True)
            else:
                print(f"{name:10} not caught in {CASES} cases", flush=True)


if __name__ == "__main__":
    main()
