"""The reducer against llvm-reduce: `python -m ci.benchmarks.reducer [scripts|findings] [--only NAME]`.

`scripts` gives both the same input, the same test script and two jobs. `findings` gives difftest a finding
and no script, and llvm-reduce a script that asks `difftest check` for the same signature.
"""

from __future__ import annotations

import argparse
import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from ci.benchmarks.clock import cpu_seconds
from difftest.checks.judge import judge
from difftest.ir.case import Case
from difftest.ir.choices import Choices, SeedChoices
from difftest.oracle import Llvm
from difftest.oracle.worker import kill_group
from difftest.reduce.order import count_instructions
from difftest.store.reproducer import load_reproducer, without_header
from generators import spirv, sroa, vplan

TOOLS = Path("/usr/lib/llvm-22/bin")
SOURCES = Path(__file__).with_name("reducer_inputs")
DIFFTEST = [sys.executable, "-m", "difftest"]
GIVE_UP_RATIO = 5
"""On findings, llvm-reduce is stopped once it has taken this many times as long as difftest."""


def compiled(source: str, *flags: str) -> Iterator[str]:
    command = [TOOLS / "clang", "-S", "-emit-llvm", "-o", "-", *flags, source]
    yield subprocess.run(command, cwd=SOURCES, capture_output=True, text=True, check=True).stdout


def generated(generate: Callable[[Choices], Case]) -> Iterator[str]:
    """The largest of many cases, largest first."""
    yield from sorted(
        (str(generate(SeedChoices(1, index)).data) for index in range(300)), key=len, reverse=True
    )


_RAW = ("-O1", "-Xclang", "-disable-llvm-passes")
_LOOPS = ("-O2", "-fno-vectorize", "-fno-slp-vectorize", "-fno-unroll-loops")
SCRIPTS: dict[str, tuple[Callable[[], Iterator[str]], str]] = {
    "c-sroa-shift": (
        partial(compiled, "geometry.c", *_RAW),
        "opt -passes=sroa -S $1 | grep -q ' = lshr i32'",
    ),
    "c-sroa-vector": (
        partial(compiled, "geometry.c", *_RAW, "-g"),
        "opt -passes=sroa -S $1 | grep -q insertelement",
    ),
    "c-switch": (
        partial(compiled, "geometry.c", "-O0"),
        "opt -passes=lower-switch -S $1 | grep -q 'icmp slt'",
    ),
    "c-rotate": (
        partial(compiled, "kernels.c", *_RAW),
        "opt -passes=sroa,instcombine -S $1 | grep -q 'call.*fshl'",
    ),
    "c-divide": (partial(compiled, "kernels.c", "-O2", "-g"), "llc -o - $1 | grep -q divq"),
    "c-vectorize": (
        partial(compiled, "kernels.c", *_LOOPS),
        "opt -passes=loop-vectorize -S $1 | grep -q 'call.*reduce.add'",
    ),
    "c++-unwind": (partial(compiled, "words.cpp", "-O1"), "llc -o - $1 | grep -q _Unwind_Resume"),
    "c++-debug": (
        partial(compiled, "words.cpp", *_RAW, "-g"),
        "opt -passes=always-inline,sroa -S $1 | grep -q 'phi ptr'",
    ),
    "c++-large": (
        partial(compiled, "containers.cpp", *_RAW),
        "opt -passes=sroa -S $1 | grep -q 'phi i64'",
    ),
    "c++-large-O2": (
        partial(compiled, "containers.cpp", "-O2", "-g"),
        "opt -passes=instcombine -S $1 | grep -q uitofp",
    ),
    "sroa-phi": (partial(generated, sroa.generate), "opt -passes=sroa -S $1 | grep -q 'sroa.* = phi'"),
    "sroa-memcpy": (
        partial(generated, sroa.generate),
        "opt -passes=sroa -S $1 | grep -q 'call.*memcpy.*sroa'",
    ),
    "spirv-chain": (partial(generated, spirv.generate), "llc -O0 -o - $1 | grep -q PtrAccessChain"),
    "vplan-store": (
        partial(generated, vplan.generate),
        "opt -passes=loop-vectorize -S $1 | grep -q 'store <'",
    ),
}
FINDINGS = {
    "sroa-miscompile": (sroa.generate, "miscompile"),
    "sroa-crash": (sroa.generate, "crash"),
    "spirv-crash": (spirv.generate, "crash"),
}


@dataclass(frozen=True)
class Run:
    instructions: int
    size: int
    tests: int
    seconds: float
    cpu_seconds: float
    stopped: bool

    def __str__(self) -> str:
        figures = (
            f"{self.instructions:4} {self.size:6} {self.tests:5} {self.seconds:6.1f} {self.cpu_seconds:6.1f}"
        )
        return figures + ("+" if self.stopped else " ")


def measure(command: list[str | Path], folder: Path, limit: float = threading.TIMEOUT_MAX) -> Run:
    """The command reduces in.ll to out.ll; its script adds a line to `tests` on each run."""
    (folder / "tests").write_text("")
    (folder / "out.ll").write_text((folder / "in.ll").read_text())
    started, spent = time.monotonic(), cpu_seconds()
    process = subprocess.Popen(
        command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, start_new_session=True
    )
    timer = threading.Timer(limit, os.killpg, [process.pid, 9])
    timer.start()
    try:
        status = process.wait()
    finally:
        timer.cancel()
        kill_group(process)
    seconds = time.monotonic() - started
    if status and seconds < limit:
        raise SystemExit(f"failed: {shlex.join(map(str, command))}")
    text = str(without_header(load_reproducer(folder / "out.ll").case).data)
    tests = (folder / "tests").stat().st_size
    return Run(count_instructions(text), len(text), tests, seconds, cpu_seconds() - spent, bool(status))


def write_script(folder: Path, line: str) -> None:
    script = folder / "test.sh"
    script.write_text(f'#!/bin/sh\nPATH={TOOLS}:$PATH\necho >> "$(dirname "$0")/tests"\n{line}\n')
    script.chmod(0o755)


def llvm_reduce(folder: Path, limit: float = threading.TIMEOUT_MAX) -> Run:
    return measure(
        [TOOLS / "llvm-reduce", "-j", "2", "--test", "./test.sh", "in.ll", "-o", "out.ll"], folder, limit
    )


def with_script(name: str, folder: Path) -> tuple[Run, Run]:
    inputs, line = SCRIPTS[name]
    write_script(folder, line)
    for text in inputs():
        (folder / "in.ll").write_text(text)
        if (
            subprocess.run(
                [folder / "test.sh", folder / "in.ll"], capture_output=True, check=False
            ).returncode
            == 0
        ):
            break
    ours = measure([*DIFFTEST, "reduce", "in.ll", "-o", "out.ll", "-j", "2", "--test", "test.sh"], folder)
    return ours, llvm_reduce(folder)


def with_finding(name: str, folder: Path) -> tuple[Run, Run]:
    generate, verdict = FINDINGS[name]
    with Llvm() as llvm:
        for index in range(5000):
            case = replace(generate(SeedChoices(1, index)), settings={})
            result = judge(case, llvm)
            if (result.verdict, result.blame) == (verdict, "llvm"):
                break
        else:
            raise SystemExit(f"{name}: no such finding among the first cases")
    (folder / "in.ll").write_text(str(case.data))
    flags = ["--target", case.target, *(f"--llvm-option={option}" for option in case.llvm_options)]
    wanted = shlex.quote(json.dumps(result.signature))
    write_script(folder, f"{shlex.join([*DIFFTEST, 'check', '--json', *flags])} $1 | grep -qF {wanted}")
    ours = measure([*DIFFTEST, "reduce", "in.ll", "-o", "out.ll", "-j", "2", *flags], folder)
    return ours, llvm_reduce(folder, GIVE_UP_RATIO * ours.seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=("scripts", "findings"), default="scripts")
    parser.add_argument("--only", action="append", choices=[*SCRIPTS, *FINDINGS])
    options = parser.parse_args()
    names, race = (SCRIPTS, with_script) if options.part == "scripts" else (FINDINGS, with_finding)
    columns = "inst  bytes tests wall s  CPU s"
    print(f"{'':22} | {'difftest':32} | llvm-reduce\n{'input':16} {'inst':>5} | {columns}  | {columns}")
    pairs = []
    for name in (name for name in names if name in (options.only or names)):
        with tempfile.TemporaryDirectory() as folder:
            ours, theirs = race(name, Path(folder))
            before = count_instructions(Path(folder, "in.ll").read_text())
        print(f"{name:16} {before:5} | {ours} | {theirs}", flush=True)
        pairs.append((ours, theirs))
    worse = sum(ours.instructions > theirs.instructions for ours, theirs in pairs)
    print(f"more instructions than llvm-reduce: {worse} of {len(pairs)}")
    for field in ("size", "seconds", "cpu_seconds"):
        ratios = [getattr(ours, field) / getattr(theirs, field) for ours, theirs in pairs]
        print(f"{field}, as a ratio: median {statistics.median(ratios):.2f}, worst {max(ratios):.2f}")


if __name__ == "__main__":
    main()
