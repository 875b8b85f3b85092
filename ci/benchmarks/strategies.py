"""Generating, guided fuzzing and mutating at equal CPU time: cases, distinct findings and model branches.

python -m ci.benchmarks.strategies [--seconds 60] [--target T]... [--mutate FOLDER] [ARGUMENTS OF DIFFTEST...]

Branches are counted with `--coverage`, which slows both sides alike and so flatters the slower one.
"""

import argparse
import tempfile
from pathlib import Path

from ci.benchmarks.recall import campaign, list_findings
from difftest.campaign.branches import load_arcs, model_branches
from difftest.campaign.fuzzer import PASSED_OVER
from difftest.checks.registry import all_targets


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60, help="for each strategy and target")
    parser.add_argument("--seed", default="1")
    parser.add_argument("--target", action="append")
    parser.add_argument("--mutate", metavar="FOLDER")
    parser.add_argument("--list", action="store_true", help="each finding too, as `recall` does")
    options, passed_on = parser.parse_known_args()
    print(f"{'':16}{'cases':>7}{'judged':>8}{'branches':>12}{'findings':>10}{'first at':>10}")
    for target in options.target or [each.name for each in all_targets()]:
        with tempfile.TemporaryDirectory() as scratch:
            strategies = {"run": ["run"], "fuzz": ["fuzz", f"--inputs={scratch}/inputs"]}
            strategies |= {"mutate": ["run", "--mutate", options.mutate]} if options.mutate else {}
            for name, command in strategies.items():
                out, common = Path(scratch, name), [f"--seed={options.seed}", f"--target={target}"]
                summary, first = campaign([*command, *common, *passed_on], options.seconds, out)
                files = model_branches(arcs, [target]) if (arcs := load_arcs(out)) else []
                branches = f"{sum(it.reached for it in files)}/{sum(it.total for it in files)}" * bool(files)
                found = [each.id for each in summary.findings.values() if not each.malformed]
                soonest = f"{min(first[it] for it in found):.0f} s" if found else ""
                cases = summary.targets[target].cases
                made = cases + summary.targets[target].stats[PASSED_OVER]
                row = f"{target:8}{name:8}{made:7}{cases:8}{branches:>12}{len(found):10}{soonest:>10}"
                print(row, flush=True)
                if options.list:
                    list_findings(target, summary, first, options.seconds)


if __name__ == "__main__":
    main()
