"""How much of the bitcode reader the generator's valid files reach.

    python -m ci.benchmarks.bitcode_coverage [--cases N] [--missing]

Counts the branches of `difftest.models.bitcode`, error paths aside: a branch is left out if all that it leads
to is a `raise` or an `except`. `tree.py`, which reading never uses, is left out too.
"""

from __future__ import annotations

import argparse
import ast
import json
import tempfile
from pathlib import Path

import coverage

from difftest.ir.choices import SeedChoices
from difftest.models import bitcode
from generators.bitcode import generate

GOAL = 0.9
_READER = Path(bitcode.__file__).parent


def _error_lines(source: str) -> set[int]:
    """The lines of `except` clauses, and of each run of statements that ends by raising."""
    lines: set[int] = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Raise | ast.ExceptHandler):
            lines.update(range(node.lineno, (node.end_lineno or 0) + 1))
        elif isinstance(node, ast.If | ast.match_case) and isinstance(node.body[-1], ast.Raise):
            lines.update(range(node.body[0].lineno, node.body[-1].lineno))
    return lines


def measure(cases: int) -> dict[str, tuple[int, list[list[int]]]]:
    """For each file of the reader, the number of branches taken and those that were not."""
    files = [generate(SeedChoices(1, "bitcode", index)).data for index in range(cases)]
    tracer = coverage.Coverage(None, branch=True, include=f"{_READER}/*", omit="*/tree.py", config_file=False)
    with tracer.collect():
        for data in files:
            bitcode.read_bitcode(data)
    with tempfile.NamedTemporaryFile() as report:
        tracer.json_report([str(path) for path in _READER.rglob("*.py")], outfile=report.name)
        measured = json.load(report)["files"]
    result = {}
    for name, file in measured.items():
        errors = _error_lines(Path(name).read_text())
        taken, missed = (
            [branch for branch in file[key] if errors.isdisjoint(branch)]
            for key in ("executed_branches", "missing_branches")
        )
        result[str(Path(name).absolute().relative_to(_READER))] = len(taken), missed
    return result


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=1500)
    parser.add_argument("--missing", action="store_true", help="list the branches that were not taken")
    options = parser.parse_args()
    files = measure(options.cases)
    for name, (taken, missed) in files.items():
        listed = " ".join(f"{start}>{end}" for start, end in missed) * options.missing
        print(f"{name:30} {taken:4}/{taken + len(missed):<4} {listed}")
    reached = sum(taken for taken, _ in files.values())
    total = reached + sum(len(missed) for _, missed in files.values())
    print(f"{reached}/{total} branches = {reached / total:.1%} (goal {GOAL:.0%})")
    return int(reached < GOAL * total)


if __name__ == "__main__":
    raise SystemExit(main())
