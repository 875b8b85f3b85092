"""The SROA generator's speed, the size of its cases, and how much of the model they reach.

python -m ci.benchmarks.sroa_generator [--cases 5000] [--seed 1] [--missing]
"""

from __future__ import annotations

import argparse
import json
import statistics
import tempfile
import time
from pathlib import Path

import coverage

import difftest.models
from difftest.checks.judge import attempt
from difftest.ir import parse_module
from difftest.ir.case import Case
from difftest.ir.choices import SeedChoices
from difftest.models.sroa import run_sroa
from generators.sroa import generate

MODEL = Path(difftest.models.__file__).parent / "sroa"
LEFT_ASIDE = ("debug/*", "journal.py", "explain*.py", "natural_geps.py")
"""Debug info, `--explain` and `--natural-geps`."""


def report_branches(cases: list[Case], *, list_missing: bool) -> None:
    omitted = [str(MODEL / pattern) for pattern in LEFT_ASIDE]
    tracer = coverage.Coverage(
        data_file=None, branch=True, include=[f"{MODEL}/*"], omit=omitted, config_file=False
    )
    for case in cases:
        module = parse_module(str(case.data))
        with tracer.collect():
            attempt(lambda: run_sroa(module, preserve_cfg=case.settings["mode"] == "preserve-cfg"))  # noqa: B023
    with tempfile.NamedTemporaryFile("r") as file:
        tracer.json_report(outfile=file.name)
        report = json.load(file)
    reached, total = report["totals"]["covered_branches"], report["totals"]["num_branches"]
    print(f"model branches reached  {reached / total:.1%} ({reached} of {total})")
    for name, details in report["files"].items() if list_missing else ():
        lines = Path(name).read_text().splitlines()
        for source, target in details["missing_branches"]:
            print(f"  {Path(name).name}:{source}->{target}  {lines[source - 1].strip()}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--missing", action="store_true", help="list the branches that no case reached")
    options = parser.parse_args()

    started = time.process_time()
    cases = [generate(SeedChoices(options.seed, "sroa", index)) for index in range(options.cases)]
    generated = time.process_time()
    sizes = [sum(1 for _ in parse_module(str(case.data)).instructions()) for case in cases]
    ratio = (generated - started) / (time.process_time() - generated)
    print(
        f"time to generate        {(generated - started) / len(cases) * 1000:.1f} ms, {ratio:.2f} of parsing"
    )
    print(f"median instructions     {statistics.median(sizes):.0f}")
    report_branches(cases, list_missing=options.missing)


if __name__ == "__main__":
    main()
