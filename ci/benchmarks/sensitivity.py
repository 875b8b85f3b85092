"""How many generated cases, and CPU seconds, it takes to catch each fault planted in the models.

python -m ci.benchmarks.sensitivity [TARGET...] [--seed 1] [--cases 2000]

The time is that of making and judging the cases, LLVM's included and start-up left out.
"""

import argparse
import importlib
import sys
from functools import cache
from statistics import median

from ci.benchmarks.clock import cpu_seconds
from ci.faults import Fault
from difftest.campaign.cases import generate, is_malformed_turn
from difftest.checks.judge import judge
from difftest.checks.registry import all_targets
from difftest.ir.case import Case
from difftest.ir.choices import SeedChoices
from difftest.oracle import Llvm
from difftest.workers.tuning import tune_python

REQUIRED_SHARE = 0.95


def faults_shown(case: Case, llvm: Llvm) -> set[object]:
    return {finding.fault for finding in judge(case, llvm).findings}


def case_of(target: str, seed: int, index: int) -> Case:
    return generate(target, SeedChoices(seed, target, index), malformed=is_malformed_turn(target, index))


@cache
def shown_when_sound(target: str, seed: int, index: int, llvm: Llvm) -> set[object]:
    return faults_shown(case_of(target, seed, index), llvm)


def catch(fault: Fault, target: str, seed: int, limit: int, llvm: Llvm) -> tuple[int, float] | None:
    """A fault is caught by a finding that the same case does not give without it."""
    spent = -cpu_seconds()
    for index in range(limit):
        case = case_of(target, seed, index)
        with fault.planted():
            shown = faults_shown(case, llvm)
        if shown:
            spent += cpu_seconds()
            if shown - shown_when_sound(target, seed, index, llvm):
                return index + 1, spent
            spent -= cpu_seconds()
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "targets", nargs="*", default=[each.name for each in all_targets() if each.model_packages]
    )
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cases", type=int, default=2000)
    options = parser.parse_args()
    tune_python()
    planted = caught = 0
    with Llvm() as llvm:
        for target in options.targets:
            faults, costs = importlib.import_module(f"ci.faults.{target}").FAULTS, []
            shown_when_sound(target, options.seed, 0, llvm)  # which starts everything
            for fault in faults:
                cost = catch(fault, target, options.seed, options.cases, llvm)
                shown = f"{cost[0]:5} {cost[1]:6.2f} s" if cost else "SURVIVED"
                print(f"{shown:>14}  {target}: {fault.name}", flush=True)
                costs += [cost] if cost else []
            counts, seconds = zip(*costs, strict=True)
            print(f"{target}: {len(costs)}/{len(faults)}; median {median(counts)}, most {max(counts)} cases")
            print(
                f"{target}: median {median(seconds):.2f}, most {max(seconds):.1f}, all {sum(seconds):.1f} s"
            )
            planted, caught = planted + len(faults), caught + len(costs)
    print(f"{caught} of {planted} caught within {options.cases} cases ({caught / planted:.1%})")
    return caught < REQUIRED_SHARE * planted


if __name__ == "__main__":
    sys.exit(main())
