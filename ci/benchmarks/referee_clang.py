"""Does the referee raise an alarm on C and C++ programs, judged after every pass of `clang -O2`?

python -m ci.benchmarks.referee_clang [--flags='-march=x86-64-v3'] [--every N] [FILE...]
"""

from __future__ import annotations

import argparse
import re
import subprocess
from itertools import pairwise
from pathlib import Path

from ci.benchmarks.referee_support import Summary, Tally, judge_changes
from difftest.semantics import Effort, Outcome

EFFORT = Effort(least=4, tries=14, steps=1000)
_DUMP = re.compile(r"^\*\*\* IR Dump (?:At Start|After (.*?) on .*) \*\*\*.*\n", re.MULTILINE)


def stages(clang: Path, file: Path, flags: list[str]) -> list[tuple[str, str]]:
    """Each pass that changed the module, and the module after it."""
    printing = ["-mllvm", "-print-changed=quiet", "-mllvm", "-print-module-scope"]
    command = [clang, "-O2", "-w", "-S", "-emit-llvm", "-o", "-", *flags, file]
    start = subprocess.run(
        [*command, "-Xclang", "-disable-llvm-passes"], capture_output=True, text=True, check=True
    )
    parts = _DUMP.split(
        subprocess.run([*command, *printing], capture_output=True, text=True, check=True).stderr
    )
    dumps = (re.sub(r"(?m)^\*\*\* IR .*", "", text) for text in parts[2::2])
    return [("", start.stdout), *zip(parts[1::2], dumps, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="*")
    parser.add_argument("--clang", type=Path, default=Path("/usr/lib/llvm-22/bin/clang"))
    parser.add_argument("--flags", default="")
    parser.add_argument("--every", type=int, default=1, help="take one step in so many")
    parser.add_argument("--passes", default="", help="a pattern that the names of those to judge match")
    arguments = parser.parse_args()
    tally = Tally()
    for file in arguments.files or sorted((Path(__file__).parent / "referee_inputs").iterdir()):
        steps = list(pairwise(stages(arguments.clang, file, arguments.flags.split())))
        for (_, before), (name, after) in steps[:: arguments.every]:
            for judgement in (
                judge_changes(before, after, EFFORT) if re.search(arguments.passes, name) else ()
            ):
                tally.add(Summary.of(judgement))
                if judgement.outcome is not Outcome.TESTED:
                    print(
                        f"{judgement.outcome} {file.name} {name} {judgement.source}: {judgement.detail}",
                        flush=True,
                    )
    tally.report("All", reasons=10)


if __name__ == "__main__":
    main()
