"""CPU seconds until a campaign from a seed alone first meets each fault of an LLVM build.

python -m ci.benchmarks.recall [--seconds 60] [--seed 1] [--target T]... [ARGUMENTS OF DIFFTEST...]

Each target has a run of its own. Start-up is included. The corpus only names findings; no generator sees it.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from ci.benchmarks.clock import cpu_seconds
from difftest.checks.registry import all_targets
from difftest.store.corpus import Corpus
from difftest.store.summary import FILE_NAME, Summary


def campaign(arguments: list[str], seconds: float, out: Path) -> tuple[Summary, dict[str, float]]:
    """One job, stopped after so much CPU time, and the CPU time by which it had each finding."""
    command = [sys.executable, "-m", "difftest", *arguments, "--time=24h", "--jobs=1", "--no-reduce"]
    start, first = cpu_seconds() - time.process_time(), dict[str, float]()
    with subprocess.Popen([*command, f"--out={out}"], stdout=subprocess.DEVNULL) as process:
        while process.poll() is None and (spent := cpu_seconds() - start - time.process_time()) < seconds:
            for folder in out.glob("findings/*"):
                first.setdefault(folder.name, spent)
            time.sleep(0.25)
        process.terminate()
    if not (out / FILE_NAME).exists():
        sys.exit(f"failed: {' '.join(command)}")
    summary = Summary.load(out)
    return summary, {name: first.get(name, seconds) for name in summary.findings}


def list_findings(target: str, summary: Summary, first: dict[str, float], seconds: float) -> None:
    for name in sorted(first, key=first.__getitem__):
        finding = summary.findings[name]
        print(f"{first[name]:6.1f} s  {finding.entry or f'NEW {finding.verdict}: {finding.signature}'}")
    known = {
        each.name for each in Corpus.layered(None, packaged=True).open_entries() if each.case.target == target
    }
    met = known & {each.entry for each in summary.findings.values()}
    for name in sorted(known - met):
        print(f"{f'> {seconds:.0f}':>6} s  {name}")
    middle = f", the median at {median(first.values()):.0f} s" if first else ""
    print(f"{target}: {summary.targets[target].cases} cases, {len(first)} findings{middle}", end="; ")
    print(f"{len(met)} of the corpus's {len(known)} open entries", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60, help="for each target")
    parser.add_argument("--seed", default="1")
    parser.add_argument("--target", action="append")
    options, passed_on = parser.parse_known_args()
    for target in options.target or [each.name for each in all_targets()]:
        with tempfile.TemporaryDirectory() as out:
            arguments = ["run", f"--seed={options.seed}", f"--target={target}", *passed_on]
            list_findings(target, *campaign(arguments, options.seconds, Path(out)), options.seconds)


if __name__ == "__main__":
    main()
