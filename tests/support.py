"""Helpers for tests of every package."""

import os
import subprocess
import sys

from difftest.checks.judge import judge
from difftest.ir.choices import SeedChoices


def difftest(*arguments, stdin=b"", cwd=None, env=None):
    """Runs the real command. The result has `returncode`, and `stdout` and `stderr` as text."""
    done = subprocess.run(
        [sys.executable, "-m", "difftest", *map(str, arguments)],
        input=stdin.encode() if isinstance(stdin, str) else stdin,
        capture_output=True,
        cwd=cwd,
        env={**os.environ, **(env or {})},
        check=False,
    )
    return subprocess.CompletedProcess(done.args, done.returncode, done.stdout.decode(), done.stderr.decode())


def generated(generate, count, seed=1):
    return (generate(SeedChoices(seed, index)) for index in range(count))


def first_model_finding(cases, llvm):
    """The first (case, result) with a finding that LLVM is not blamed for; None if there is none."""
    for case in cases:
        for finding in judge(case, llvm).findings:
            if finding.blame != "llvm":
                return case, finding
    return None
